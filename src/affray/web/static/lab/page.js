// The lab: a question about the draft, its answer, and the list of all jobs.

import { call, pause } from "../common/api.js";
import { button, form, panel, QUIET, submit } from "../common/controls.js";
import { h, hasChanged, redraw } from "../common/dom.js";
import { asProblem, Messages, problemBox } from "../common/messages.js";
import { recall, remember } from "../common/storage.js";
import { Draft } from "../setup/draft.js";
import { noDraftPage } from "../setup/page.js";
import { AnswerPanel } from "./answer.js";
import { QUESTIONS, questionForm } from "./questions.js";

/** @param {AbortSignal} signal @param {string[]} address */
export async function labPage(signal, [asked, job]) {
  const jobs = jobList(signal);
  if (asked === "job") return jobPage(job, jobs, signal);
  const draft = Draft.find();
  if (!draft) return h("div.page", noDraftPage("Lab"), jobs.node);
  const kind = asked in QUESTIONS ? asked : (sessionStorage.question ?? "odds");
  sessionStorage.question = kind;
  const tabs = Object.entries(QUESTIONS).map(([name, [title]]) =>
    h("a", { href: `#/lab/${name}`, "aria-current": name === kind && "page" }, title),
  );
  const [mistake] = (await draft.settle()).mistakes;
  const toSetUp = h(
    "a",
    { href: `#/setup/${draft.about.id}` },
    mistake ? "Mend it on the Set up page" : "Change the encounter",
  );
  const work = mistake
    ? panel("This encounter has a mistake", problemBox(mistake), toSetUp)
    : [
        h("nav.tabs", { "aria-label": "Questions" }, tabs),
        await study(draft, kind, signal, jobs.refresh),
      ];
  const heading = h("div.spread", h("h1", `Lab: ${draft.about.name}`), !mistake && toSetUp);
  return h("div.page", heading, h("div.split", h("div.stack", work), jobs.node));
}

/** @param {boolean} isShown */
const outdatedNotice = (isShown) =>
  h("p.notice", { hidden: !isShown }, "The encounter has changed since this answer.");

/** Gives a job from the list. Its advice applies to the draft that it was asked of. @param {string} job @param {ReturnType<typeof jobList>} jobs @param {AbortSignal} signal */
function jobPage(job, jobs, signal) {
  const { draft, isOutdated } = Draft.ofJob(job);
  const answer = new AnswerPanel(draft?.about.name ?? "answer", signal, {
    apply: draft ? (changes) => draft.apply(changes) : undefined,
    onChange: jobs.refresh,
  });
  answer.follow(job);
  const title = h("h1", draft ? `Lab: ${draft.about.name}` : "Lab");
  return h(
    "div.page",
    h("div.spread", title, h("a", { href: "#/lab" }, "Ask another question")),
    h("div.split", h("div.stack", outdatedNotice(isOutdated), answer.node), jobs.node),
  );
}

/** Gives a question's form and its answer, both as they were last left. @param {Draft} draft @param {string} kind @param {AbortSignal} signal @param {() => void} onChange */
async function study(draft, kind, signal, onChange) {
  const [[title, purpose], encounter] = [QUESTIONS[kind], draft.tables];
  const question = questionForm(kind, {
    encounter,
    variables: await call("POST", "/variables", { encounter }),
  });
  const storageKey = `lab ${kind} ${draft.about.id}`;
  /** @type {{values: (string | boolean)[], job?: string, text?: string}} */
  const kept = recall(storageKey) ?? { values: [] };
  const controls = /** @type {HTMLInputElement[]} */ ([
    ...question.node.querySelectorAll("input, select"),
  ]);
  for (const [index, value] of kept.values.entries())
    Reflect.set(controls[index] ?? {}, typeof value === "boolean" ? "checked" : "value", value);
  const keep = () => {
    kept.values = controls.map((each) => (each.type === "checkbox" ? each.checked : each.value));
    remember(storageKey, kept);
  };
  const outdated = outdatedNotice(!!kept.job && kept.text !== draft.content.text);
  const name = `${draft.about.name} ${kind}`;
  const answer = new AnswerPanel(name, signal, {
    apply: (changes) => draft.apply(changes),
    onChange,
  });
  const messages = new Messages();
  const run = messages.of(async () => {
    const job = {
      ...question.read(),
      encounter: draft.tables,
      title: draft.about.name,
      instead_of: kept.job,
    };
    Object.assign(kept, { job: (await call("POST", "/jobs", job)).id, text: draft.content.text });
    draft.noteJob(`${kept.job}`);
    outdated.hidden = true;
    keep();
    onChange();
    answer.follow(`${kept.job}`);
    answer.node.scrollIntoView({ block: "nearest" });
  });
  const node = form(
    run,
    h("div.stack", h("p.soft", purpose), question.node, h("div.row", submit("Run")), messages.node),
  );
  node.oninput = keep;
  node.onchange = keep;
  if (kept.job) answer.follow(kept.job);
  return [panel(title, node), outdated, answer.node];
}

/** Gives the list of jobs, which keeps itself up to date. @param {AbortSignal} signal */
function jobList(signal) {
  const [list, messages] = [h("ul.list"), new Messages()];
  const refresh = async () => {
    const { jobs } = await call("GET", "/jobs").catch(asProblem);
    const listed = jobs?.map((/** @type {Tables} */ { id, kind, title, began, state }) => ({
      id,
      kind,
      title,
      began,
      state,
    }));
    if (!listed || !hasChanged(list, listed)) return;
    redraw(
      list,
      listed.length ? listed.map(row) : h("li.soft", "Each question that you run is kept here."),
    );
  };
  /** @param {Tables} job */
  const row = ({ id, kind, title, began, state }) => {
    const name = [QUESTIONS[kind]?.[0] ?? kind, title].filter(Boolean).join(": ");
    const cancel = messages.of(() => call("DELETE", `/jobs/${id}`).then(refresh));
    const link = h("a", { href: `#/lab/job/${id}`, "data-key": id }, name);
    const isGoing = state === "waiting" || state === "running";
    const about = h("small", `${state} · ${new Date(began).toLocaleString()}`);
    return h(
      "li",
      h("div.grows", link, about),
      isGoing && button("Cancel", cancel, { ...QUIET, "aria-label": `Cancel ${name}` }),
    );
  };
  (async () => {
    for (; !signal.aborted; await pause(2)) await refresh();
  })();
  return {
    node: h("aside.jobs", { "aria-label": "Jobs" }, panel("Jobs", list, messages.node)),
    refresh,
  };
}
