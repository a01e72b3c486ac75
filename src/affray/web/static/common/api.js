// Calls to the server. The token comes after the # of a link, so no request's address ever holds it.

const given = location.hash.match(/^#key=([\w-]+)/)?.[1];
if (given) {
  sessionStorage.token = given;
  history.replaceState(null, "", "#/");
}
sessionStorage.token ||= localStorage.hostToken ?? localStorage.token ?? "";
/** @type {string} */
export const token = sessionStorage.token;

/** Keeps the link for new tabs. A player's never takes the place of the host's. @param {string} role */
export function rememberLink(role) {
  localStorage[role === "host" ? "hostToken" : "token"] = token;
}

export class ApiError extends Error {
  /** @param {number} status 0 if the server cannot be reached. @param {Problem} problem */
  constructor(status, { cause, fix = "", advice = "", place = "" }) {
    super(cause);
    this.status = status;
    this.cause = cause;
    this.fix = fix;
    this.advice = advice;
    this.place = place;
  }
}

/** @param {unknown} error @param {...number} statuses */
export const hasStatus = (error, ...statuses) =>
  error instanceof ApiError && statuses.includes(error.status);

/** @param {number} seconds */
export const pause = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));

export const randomId = () => crypto.getRandomValues(new Uint32Array(2)).join("");

/**
 * Gives the response to a request, or throws an ApiError.
 * @param {string} method @param {string} path @param {unknown} [body] @param {AbortSignal} [signal]
 */
export async function send(method, path, body, signal) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const request = { method, headers, signal, body: JSON.stringify(body) };
  const response = await fetch(`/api/v1${path}`, request).catch(() => {
    const advice = "Check that it is running, and try again.";
    throw new ApiError(0, { cause: "the server cannot be reached", advice });
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, error ?? { cause: `the server answered ${response.status}` });
}

/**
 * Sends a request as `send` does, and gives its JSON.
 * @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<Json>}
 */
export async function call(method, path, body) {
  const text = await (await send(method, path, body)).text();
  return text && JSON.parse(text);
}

/** @param {string} path @param {Tables} query */
export const withQuery = (path, query) => `${path}?${new URLSearchParams(query)}`;

/**
 * Gives a job's last status. It waits out a lost connection, and gives null once `signal` aborts.
 * @param {string} id @param {AbortSignal} signal @param {(status: JobStatus) => void} [onProgress]
 * @returns {Promise<JobStatus | null>}
 */
export async function followJob(id, signal, onProgress = () => {}) {
  while (!signal.aborted) {
    try {
      const status = await call("GET", `/jobs/${id}`);
      if (signal.aborted) break;
      if (status.state !== "waiting" && status.state !== "running") return status;
      onProgress(status);
    } catch (error) {
      if (!hasStatus(error, 0, 429, 502, 503, 504)) throw error;
      if (!signal.aborted) onProgress({ state: "running", doing: "Waiting for the server" });
      await pause(1);
    }
  }
  return null;
}

/**
 * Starts a job and gives its result, or null if it is cancelled or no longer wanted.
 * @param {string} path @param {Tables} body @param {AbortSignal} signal
 * @param {(status: JobStatus) => void} [onProgress]
 */
export async function runJob(path, body, signal, onProgress) {
  const { id } = await call("POST", path, body);
  const status = id && (await followJob(id, signal, onProgress));
  if (status?.error) throw new ApiError(422, status.error);
  return /** @type {Answer | null} */ (status?.state === "done" ? status.result : null);
}

/** Gives a file as the server takes it. @param {string} name @param {Blob} blob */
export async function asUpload(name, blob) {
  const reader = new FileReader();
  await new Promise((done) => {
    reader.onloadend = done;
    reader.readAsDataURL(blob);
  });
  if (reader.error) throw { cause: `${name} cannot be read`, advice: "Choose it again." };
  return { name, content: String(reader.result).split(",")[1] ?? "" };
}

/**
 * Has the server read a file into tables. A roster is read for the game of the encounter `beside` it.
 * @param {string} name @param {Blob} blob @param {Tables} [beside]
 * @returns {Promise<{tables: Tables, notices: string[]}>}
 */
export async function readTables(name, blob, beside) {
  const read = await call("POST", "/uploads", { ...(await asUpload(name, blob)), beside });
  if (read.error) throw new ApiError(422, read.error);
  return read;
}
