// mem's plugin for OpenCode. `mem install` overwrites this file, and `mem uninstall` removes it.
// It passes events to `mem hook` and applies the answers. Without an answer, nothing changes.

import { execFile } from "node:child_process";

const PROGRAM = "mem";

/** @typedef {{id: string, parentID?: string, permission?: unknown, time: {created: number}}} Session */
/** @typedef {{id: string, type: string, metadata?: {mem?: object}, [field: string]: unknown}} Part */
/** @typedef {{tool: string, sessionID: string, callID: string, args?: unknown}} Call */
/** @typedef {{output?: string, content?: object[], metadata?: {exit?: number | null}}} Result */
/** @typedef {{context?: string, refusal?: string, message?: string}} Answer */
/**
 * @typedef {object} Client
 * @property {{get(request: {path: {id: string}}): Promise<{data?: Session}>}} session
 * @property {{showToast(request: {body: object}): Promise<unknown>}} tui
 */

/** The tools that mem hears of before they run, and those that it hears of after. */
const BEFORE = ["bash", "read", "edit", "write", "apply_patch"];
const AFTER = ["bash", "mem_remember", "mem_forget"];
/** mem answers by its own deadline, so this only ends a program that hangs. */
const TIMEOUT_MS = 3000 + (Number(process.env.MEM_HOOK_DEADLINE_MS) || 0);
const TOAST_MS = 8000;
const IS_RUN = process.argv.includes("run");

/** @type {(payload: object) => Promise<Answer>} */
const askMem = async (payload) => {
  /** @type {string} */
  const output = await new Promise((resolve, reject) => {
    const options = /** @type {const} */ ({ timeout: TIMEOUT_MS, killSignal: "SIGKILL", windowsHide: true });
    const child = execFile(PROGRAM, ["hook"], options, (error, stdout) => (error ? reject(error) : resolve(stdout)));
    child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
  });
  return { ...JSON.parse(output || "{}") };
};

/**
 * OpenCode stores this with the text, so that mem can tell later too how the text came about.
 * @type {(parts: Part[], fields: object) => void}
 */
const mark = (parts, fields) => {
  for (const part of parts.filter(({ type, synthetic }) => type === "text" && !synthetic)) {
    part.metadata = { ...part.metadata, mem: { ...part.metadata?.mem, ...fields } };
  }
};

/** @param {{client: Client, directory: string}} host */
export const Mem = async ({ client, directory }) => {
  const loaded = Date.now();
  /** Each session, followed by those that it is a subagent of. @type {Map<string, Session[]>} */
  const lineages = new Map();
  /** OpenCode builds the system prompt anew for each request. @type {Map<string, Promise<Answer>>} */
  const briefings = new Map();
  /** @type {Set<string>} */
  const compacted = new Set();
  /** A note on a call can only go with its result. @type {Map<string, string>} */
  const notes = new Map();
  let shown = { message: "", at: 0 };

  /** A toast hides the one before it, so it repeats what has had no time to be read. @param {string} news */
  const toast = (news) => {
    const isFresh = Date.now() - shown.at < TOAST_MS / 2;
    shown = isFresh ? { message: `${shown.message}\n${news}`, at: shown.at } : { message: news, at: Date.now() };
    client.tui.showToast({ body: { message: shown.message, variant: "info", duration: TOAST_MS } }).catch(() => {});
  };

  /** @type {(id: string) => Promise<Session[]>} */
  const lineageOf = async (id) => {
    const known = lineages.get(id);
    if (known) return known;
    const { data } = await client.session.get({ path: { id } });
    if (!data) throw new Error(`OpenCode has no session ${id}`);
    const { parentID, permission, time } = data;
    const lineage = [{ id, permission, time }, ...(parentID ? await lineageOf(parentID) : [])];
    lineages.set(id, lineage);
    return lineage;
  };

  /**
   * It never throws: an error would lose the prompt, or stop the call.
   * @type {(hook: string, id: string, fields?: object) => Promise<Answer>}
   */
  const send = async (hook, id, fields) => {
    try {
      const lineage = await lineageOf(id);
      const answer = await askMem({ opencode_hook: hook, directory, loaded, is_run: IS_RUN, lineage, ...fields });
      if (answer.message) toast(answer.message);
      return answer;
    } catch {
      if (hook === "start") toast(`mem is not working: ${PROGRAM} gave no answer (see: mem status)`);
      return {};
    }
  };

  /** @param {string} id */
  const briefing = (id) => {
    const answer = briefings.get(id) ?? send(compacted.has(id) ? "compacted" : "start", id);
    briefings.set(id, answer);
    return answer;
  };

  return {
    /** @type {(input: {sessionID?: string}, output: {system: string[]}) => Promise<void>} */
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const { context } = sessionID ? await briefing(sessionID) : {};
      if (context) system.push(context);
    },

    /** @type {(input: {arguments: string}, output: {parts: Part[]}) => Promise<void>} */
    "command.execute.before": async (command, { parts }) => mark(parts, { arguments: command.arguments }),

    /** @type {(input: {sessionID: string}, output: {message: {id: string}, parts: Part[]}) => Promise<void>} */
    "chat.message": async ({ sessionID }, { message, parts }) => {
      mark(parts, { is_run: IS_RUN });
      await briefing(sessionID);
      const { context } = await send("message", sessionID, { parts: parts.filter(({ type }) => type === "text") });
      const last = parts.at(-1);
      if (context && last) {
        parts.push({ id: `${last.id}m`, sessionID, messageID: message.id, type: "text", text: context, synthetic: true });
      }
    },

    /** @type {(input: Call, output: {args: unknown}) => Promise<void>} */
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (!BEFORE.includes(tool)) return;
      const { context, refusal } = await send("before", sessionID, { tool, args });
      if (refusal) throw new Error(refusal);
      if (context) notes.set(callID, context);
    },

    /** @type {(input: Call, result: Result | undefined) => Promise<void>} */
    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      if (!result) return;
      const call = { tool, args, exit: result.metadata?.exit, output: result.output ?? JSON.stringify(result.content) };
      const { context } = AFTER.includes(tool) ? await send("after", sessionID, call) : {};
      const text = [notes.get(callID), context].filter(Boolean).join("\n");
      notes.delete(callID);
      if (text && result.content) result.content.push({ type: "text", text });
      else if (text) result.output += `\n\n${text}`;
    },

    /** @type {(input: {sessionID: string}) => Promise<unknown>} */
    "experimental.session.compacting": ({ sessionID }) => send("compacting", sessionID),

    /** @type {(input: {event: {type: string, properties: {sessionID: string}}}) => Promise<void>} */
    event: async ({ event: { type, properties } }) => {
      if (type === "session.idle") await send("idle", properties.sessionID);
      if (type === "session.compacted") {
        compacted.add(properties.sessionID);
        briefings.delete(properties.sessionID);
      }
    },

    dispose: () => Promise.all([...lineages.keys()].map((id) => send("dispose", id))),
  };
};
