/** @typedef {{date: string, text: string}} Mention */
/**
 * @typedef {Mention & Record<"id" | "kind" | "origin" | "status", string>
 *   & Record<"project" | "reason" | "author" | "until", string | null>
 *   & Record<"topics" | "files" | "rejects" | "when" | "forbids", string[]>
 *   & Record<"replaced" | "replaced_by", Mention[]>} Entry
 */
/** @typedef {{project: string | null, since: string | null, until: string, timeline: boolean, entries: Entry[]}} Data */

/** How many entries are drawn at a time, so that typing stays quick among thousands. */
const PAGE = 200;

/** @type {Record<string, string>} */
const CHINESE = {
  Memories: "记忆", "Decision timeline": "决策时间线", "all projects": "所有项目", Search: "搜索",
  "Show more": "显示更多", "Nothing matches": "没有匹配的记忆", 中文: "English",
  Kind: "类型", Project: "项目", Topic: "主题", Origin: "来源", Status: "状态", all: "全部",
  Why: "原因", Replaces: "取代了", "Later replaced by": "后来改为", Rejects: "不采用", Files: "文件",
  Forbids: "禁止", When: "适用于", Until: "有效至", Topics: "主题", By: "作者", global: "全局",
  preference: "偏好", fact: "事实", decision: "决策", summary: "会话摘要",
  direct: "亲自保存", auto: "自动记录", agent: "模型保存", import: "导入", file: "项目文件",
  active: "有效", superseded: "已被取代", archived: "已归档",
};

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
const search = /** @type {HTMLInputElement} */ (byId("search"));
let chinese = navigator.language.startsWith("zh");
let timeline = data.timeline;
let limit = PAGE;

/** @param {string} words */
const say = (words) => (chinese && CHINESE[words]) || words;
/** @param {string} text */
const fold = (text) => text.normalize("NFKC").toLowerCase();

/**
 * The one way in which a memory reaches the page: as a text node.
 * @param {string} tag @param {string} className @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {Entry} entry @returns {[string, string][]} */
function details(entry) {
  /** @param {Mention[]} mentions */
  const dated = (mentions) => mentions.map(({ text, date }) => `${text} (${date})`).join("\n");
  return Object.entries({
    Why: entry.reason ?? "", Replaces: dated(entry.replaced), "Later replaced by": dated(entry.replaced_by),
    Rejects: entry.rejects.join(", "), Files: entry.files.join(", "), Topics: entry.topics.join(", "),
    Forbids: entry.forbids.join(", "), When: entry.when.join("; "), Until: entry.until ?? "",
    By: entry.author ?? "",
  }).filter(([, value]) => value);
}

/** @param {Entry} entry */
function card(entry) {
  const rows = details(entry).flatMap(([name, value]) => [element("dt", "", say(name)), element("dd", "", value)]);
  const retired = entry.status !== "active";
  const about = [
    ...(timeline ? [] : [entry.date, say(entry.kind)]), entry.project ?? say("global"), say(entry.origin),
    ...(retired ? [say(entry.status)] : []), entry.id,
  ];
  return element("article", retired ? "retired" : "",
    element("p", "text", entry.text), element("dl", "", ...rows), element("p", "about", about.join(" · ")));
}

/** @type {{name: string, of: (entry: Entry) => string[], label: (value: string) => string}[]} */
const FACETS = [
  { name: "Kind", of: (entry) => [entry.kind], label: say },
  { name: "Project", of: (entry) => [entry.project ?? "*"], label: (name) => (name === "*" ? say("global") : name) },
  { name: "Topic", of: (entry) => entry.topics, label: String },
  { name: "Origin", of: (entry) => [entry.origin], label: say },
  { name: "Status", of: (entry) => [entry.status], label: say },
];
const filters = FACETS.map((facet) => {
  const select = Object.assign(document.createElement("select"), { id: facet.name.toLowerCase() });
  for (const value of ["", ...[...new Set(data.entries.flatMap(facet.of))].sort()]) select.add(new Option("", value));
  byId("filters").append(select);
  return { ...facet, select };
});
const searched = data.entries.map((entry) =>
  fold([entry.id, entry.text, ...details(entry).map(([, value]) => value)].join("\n")));

function drawLabels() {
  document.documentElement.lang = chinese ? "zh-CN" : "en";
  document.title = byId("title").textContent = `mem · ${data.project ?? say("all projects")}`;
  search.placeholder = search.ariaLabel = say("Search");
  const buttons = { all: "Memories", timeline: "Decision timeline", language: "中文", more: "Show more" };
  for (const [id, words] of Object.entries(buttons)) byId(id).textContent = say(words);
  for (const { name, label, select } of filters) {
    select.ariaLabel = say(name);
    for (const option of select.options) option.text = option.value ? label(option.value) : `${say(name)}: ${say("all")}`;
  }
}

function drawEntries() {
  const words = fold(search.value).split(/\s+/);
  byId("kind").hidden = timeline;
  const chosen = filters.filter(({ select }) => select.value && !select.hidden);
  const matches = data.entries.filter((entry, at) =>
    (!timeline || entry.kind === "decision")
    && chosen.every(({ of, select }) => of(entry).includes(select.value))
    && words.every((word) => searched[at].includes(word)));
  const shown = matches.slice(0, limit).flatMap((entry, at) =>
    timeline && entry.date !== matches[at - 1]?.date ? [element("h2", "", entry.date), card(entry)] : [card(entry)]);
  byId("entries").replaceChildren(...(shown.length ? shown : [element("p", "", say("Nothing matches"))]));
  byId("entries").className = timeline ? "timeline" : "";
  byId("count").textContent = `${matches.length} / ${data.entries.length} · ${data.since ? `${data.since} – ` : ""}${data.until}`;
  byId("more").hidden = matches.length <= limit;
  byId("all").ariaPressed = String(!timeline);
  byId("timeline").ariaPressed = String(timeline);
}

/** @param {string} id @param {string} event @param {() => unknown} change */
function on(id, event, change) {
  byId(id).addEventListener(event, () => { change(); drawEntries(); });
}
on("search", "input", () => (limit = PAGE));
on("filters", "change", () => (limit = PAGE));
on("all", "click", () => (timeline = false));
on("timeline", "click", () => (timeline = true));
on("more", "click", () => (limit += PAGE));
on("language", "click", () => { chinese = !chinese; drawLabels(); });
drawLabels();
drawEntries();
