"""The built-in games. Each is found through its `affray.systems` entry point, like anyone's."""
