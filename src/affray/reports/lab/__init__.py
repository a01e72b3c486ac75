"""The answers of the balance lab, as words, tables and charts."""
