// The panel in which a job's progress and then its answer appear. Leaving it cancels nothing.

import { call, followJob, hasStatus } from "../common/api.js";
import { drawSections } from "../common/blocks.js";
import { button, download, PRIMARY } from "../common/controls.js";
import { fill, h, set } from "../common/dom.js";
import { asProblem, Messages, problemBox, toast } from "../common/messages.js";
import { drawChart } from "./charts.js";

export class AnswerPanel {
  node = h(
    "section.panel.answer",
    { "aria-label": "The answer" },
    h("p.soft", "The answer appears here."),
  );
  #following = new AbortController();

  /**
   * @param {string} name For its files. @param {AbortSignal} signal
   * @param {{apply?: (changes: Tables) => Promise<unknown>, onChange?: () => void, problemOf?: (problem: Problem) => Child}} [uses]
   */
  constructor(name, signal, uses = {}) {
    this.name = name;
    this.signal = signal;
    this.uses = uses;
  }

  /** Shows a job until it ends, or until another is shown. Gives false if it is no longer known. @param {string} id */
  async follow(id) {
    this.#following.abort();
    this.#following = new AbortController();
    const [meter, doing] = [
      h("progress", { "aria-label": "Progress" }),
      h("span", { role: "status" }, "Starting…"),
    ];
    const messages = new Messages();
    const cancel = button(
      "Cancel",
      messages.of(() => call("DELETE", `/jobs/${id}`)),
    );
    fill(this.node, meter, h("div.spread", doing, cancel), messages.node);
    try {
      const status = await followJob(
        id,
        AbortSignal.any([this.signal, this.#following.signal]),
        (now) => {
          fill(doing, `${now.doing}…`);
          meter.removeAttribute("value");
          if (typeof now.share === "number") set(meter, { value: now.share });
        },
      );
      this.uses.onChange?.();
      if (status) await this.#show(status);
    } catch (error) {
      if (hasStatus(error, 404))
        fill(this.node, h("p.soft", "That answer is no longer kept. Ask again."));
      else this.refuse(error);
    }
  }

  /** @param {unknown} error */
  refuse(error) {
    this.#following.abort();
    fill(this.node, (this.uses.problemOf ?? problemBox)(asProblem(error)));
  }

  /** @param {JobStatus} status */
  async #show({ state, result, error }) {
    const stopped =
      state === "cancelled" &&
      h(
        "p.notice",
        { role: "status" },
        result ? "Cancelled. This is what was done by then." : "Cancelled.",
      );
    if (error) return this.refuse(error);
    if (!result) return fill(this.node, stopped);
    const [first, ...rest] = drawSections(result.sections);
    const chart = h("div.stack");
    const saveCsv = button("Download CSV", () => download(`${this.name}.csv`, result.csv));
    const isAVerdict =
      !result.data.expressions && result.sections[0].every((block) => "text" in block);
    first.classList.toggle("verdict", isAVerdict);
    const parts = isAVerdict ? [first, this.#applier(result.changes), chart] : [chart, first];
    fill(this.node, stopped, parts, rest, h("div.row", saveCsv));
    if (result.chart) await drawChart(chart, result.chart, this.name);
  }

  /** @param {Tables} changes */
  #applier(changes) {
    const { apply } = this.uses;
    if (!Object.keys(changes).length) return null;
    if (!apply) return h("p.soft", "This browser does not have the draft to apply this to.");
    const messages = new Messages();
    const press = messages.of(async () => {
      await apply(changes);
      toast("The encounter has it now. You can undo that on the Set up page.");
    });
    return [h("div.row", button("Apply to the encounter", press, PRIMARY)), messages.node];
  }
}
