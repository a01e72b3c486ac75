// The odds of the draft as it is edited; or else its first mistake.

import { runJob } from "../common/api.js";
import { bar, button } from "../common/controls.js";
import { fill, h, hasChanged } from "../common/dom.js";
import { asProblem, problemBox } from "../common/messages.js";
import { colourOf, percent, plainQuotes } from "../common/text.js";

/** @param {import("./draft.js").Draft} draft @param {(mistake: Mistake) => void} goTo @param {AbortSignal} signal */
export function liveOdds(draft, goTo, signal) {
  const node = h("div.odds", { "aria-live": "polite" });
  let asking = new AbortController();
  draft.watch(async () => {
    const { examined, trouble, isStale } = draft;
    node.classList.toggle("stale", isStale && !trouble);
    if (
      !examined ||
      (isStale && !trouble) ||
      !hasChanged(node, [examined.encounter, examined.mistakes, trouble])
    )
      return;
    asking.abort();
    asking = new AbortController();
    const [mistake] = examined.mistakes;
    if (trouble) return fill(node, problemBox(trouble));
    if (mistake)
      return fill(
        node,
        problemBox(mistake),
        h(
          "div.row",
          button("Go to the mistake", () => goTo(mistake)),
        ),
      );
    node.classList.add("stale");
    /** @param {JobStatus} status */
    const waiting = ({ doing = "" }) =>
      node.querySelector(".bar") || fill(node, h("p.soft", `${doing}…`));
    try {
      const question = { kind: "glance", encounter: examined.encounter };
      const result = await runJob(
        "/jobs",
        question,
        AbortSignal.any([signal, asking.signal]),
        waiting,
      );
      if (!result) return;
      fill(node, oddsOf(result.data, examined));
    } catch (error) {
      fill(node, problemBox(asProblem(error)));
    }
    node.classList.toggle("stale", draft.isStale);
  });
  return node;
}

/** @param {Tables} odds @param {Examined} examined */
function oddsOf({ wins, draw, rounds_if_ended: rounds, error, notes }, { sides, warnings }) {
  const ends = [...Object.entries(wins), ...(draw > 0.0005 ? [["a draw", draw]] : [])];
  const length = rounds ? `About ${rounds.toFixed(1)} rounds. ` : "";
  return [
    ends.map(([side, share]) =>
      h(
        "div.share",
        h("span", side),
        h("strong", percent(share)),
        bar(share, colourOf(side, sides)),
      ),
    ),
    h("small", `${length}Simulated, to within ${(100 * error).toFixed(1)} points.`),
    [...new Set([...warnings, ...notes])].map((note) => h("small", plainQuotes(note))),
  ];
}
