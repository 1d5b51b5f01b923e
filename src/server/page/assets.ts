import { html } from "./html.js";

export const STYLE = html`
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --well: #f0f2f5; --rule: #d8dce3; --edge: #7d8696; --text: #1a1f29; --dim: #566070;
  --link: #0b57c2; --red: #b3202a; --amber: #8a5200; --green: #146c37; --violet: #6b3fc0; --teal: #0a6675;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101319; --card: #191d25; --well: #222732; --rule: #313846; --text: #e2e6ed; --dim: #9fa9b9;
    --link: #85b6ff; --red: #ff9492; --amber: #eebb5c; --green: #6cd394; --violet: #c2a8ff; --teal: #66cfdf;
  }
}
* { box-sizing: border-box; min-width: 0; }
[hidden] { display: none !important; }
body {
  max-width: 72rem; margin: 0 auto; padding: 1rem; background: var(--page); color: var(--text);
  font: 0.9rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1, h2, h3, h4, p, dl, dd, ol, ul { margin: 0; }
ol { padding: 0; list-style: none; }
h1 { font-size: 1.35rem; }
h2 { margin: 1.1rem 0 0.6rem; font-size: 1.1rem; }
h3 { font-size: 1rem; }
h4 { font: 600 0.9rem/1.5 var(--mono); }
h1 span, h2 small, h3 span, dt, label, small, footer, .when, .plan, .top p { color: var(--dim); font-weight: 400; }
h2 small { margin-left: 0.4rem; font-size: 0.9rem; }
a, summary { color: var(--link); }
h3 a, a.tile, a.badge, a.chip { text-decoration: none; }
h3 a:hover, a.badge:hover, a.chip:hover { text-decoration: underline; }
summary { width: fit-content; padding: 0.15rem 0; cursor: pointer; }
code { font: 0.82rem/1.5 var(--mono); }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
input, select, button {
  padding: 0.3rem 0.6rem; border: 1px solid var(--edge); border-radius: 6px;
  background: var(--card); color: inherit; font: inherit;
}
button { cursor: pointer; }

.good { color: var(--green); } .warn { color: var(--amber); } .bad { color: var(--red); } .plain { color: var(--text); }
.stuck { --hue: var(--red); } .main-terminated { --hue: var(--amber); }
.pending-timeout { --hue: var(--teal); } .finalizer-orphan { --hue: var(--violet); } .leftover { --hue: var(--text); } .zero { --hue: var(--dim); }

.top, .line, .facts, .chips, .pager, .owner header, footer {
  display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.2rem 0.7rem;
}
.top, .owner header { justify-content: space-between; }
.card, .tile, .banner { border: 1px solid var(--rule); border-radius: 8px; background: var(--card); }
.banner { margin-top: 0.75rem; padding: 0.7rem 1rem; border-color: currentColor; }
.banner strong { font-size: 1.1rem; }
.banner ul { margin-top: 0.3rem; padding-left: 1.2rem; }
.loud { background: #a81b25; border-color: #a81b25; color: #fff; }
#aged { position: sticky; top: 0.5rem; z-index: 1; }
.facts { margin: 0.6rem 0 0.9rem; column-gap: 1.75rem; }
.facts div { display: flex; gap: 0.5rem; }
.facts dt { flex: none; }

.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr)); gap: 0.6rem; margin-bottom: 0.6rem; }
.tile { display: flex; flex-direction: column; padding: 0.55rem 0.9rem 0.7rem; color: var(--dim); }
.tile b { color: var(--hue); font-size: 1.7rem; line-height: 1.3; }
.tile strong { color: var(--hue); }
.tile:hover { border-color: var(--hue); }
.tile[aria-current="true"] { border-color: var(--hue); box-shadow: 0 0 0 1px var(--hue); }
.chips { margin-bottom: 0.7rem; row-gap: 0.4rem; }
.chip { padding: 0.15rem 0.7rem; border: 1px solid var(--link); border-radius: 1rem; }
.teams { display: grid; grid-template-columns: repeat(auto-fill, minmax(30rem, 1fr)); gap: 0.2rem 1rem; margin-bottom: 0.7rem; }
main { display: flex; flex-direction: column; }
.phone { display: none; }
.search { display: flex; gap: 0.6rem; margin-bottom: 0.3rem; }
.search button { flex: none; width: auto; }
.fields { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); align-items: end; gap: 0.6rem; }
form input, form select, form button { width: 100%; height: 2.25rem; }

.owner { margin-bottom: 0.8rem; }
.owner header { padding: 0.6rem 1rem; border-radius: 7px 7px 0 0; background: var(--well); }
.finding, .more, .actions li { padding: 0.65rem 1rem; border-top: 1px solid var(--rule); }
.actions li:first-child { border-top: 0; }
.badge, h3 .badge { padding: 0.1rem 0.55rem; border: 1px solid; border-radius: 1rem; color: var(--hue); font-size: 0.78rem; }
h3 .badge { display: inline-block; }
.when { margin-left: auto; }
.detail { margin-top: 0.2rem; }
.remedy { color: var(--text); font-weight: 600; }
.finding dl { display: grid; grid-template-columns: 4.5rem 1fr; align-items: baseline; gap: 0.4rem 0.6rem; margin: 0.3rem 0; }
.command { display: flex; align-items: baseline; gap: 0.5rem; padding: 0.25rem 0.25rem 0.25rem 0.6rem; border-radius: 6px; background: var(--well); }
.risk { margin: 0.3rem 0 0.6rem; }
.command + .command { margin-top: 0.3rem; }
.command code { flex: 1; max-height: 19rem; overflow-y: auto; white-space: pre-wrap; user-select: all; }
.command button { flex: none; min-width: 4.4rem; padding: 0.15rem 0.4rem; font-size: 0.8rem; }
.pager { margin: 0.6rem 0; column-gap: 1rem; }
.empty { margin-top: 1rem; padding: 2.2rem 1rem; text-align: center; }
.empty h2 { margin-top: 0; font-size: 1.4rem; }
footer { margin-top: 1.75rem; padding-top: 0.75rem; border-top: 1px solid var(--rule); column-gap: 1.5rem; }

@media (max-width: 44rem) {
  body { padding: 0.75rem; }
  .phone { display: inline; }
  form { margin-top: 0.5rem; }
  .below { order: 1; margin-top: 1rem; }
  .tiles { grid-template-columns: 1fr 1fr; }
  .teams { grid-template-columns: 1fr; }
  .tile small { display: none; }
  .facts div { width: 100%; }
  .facts dt { width: 3.6rem; }
  .owner header, .finding, .more, .actions li { padding-inline: 0.75rem; }
  .line h4 { width: 100%; }
  .when { margin-left: 0; }
  .finding dl { grid-template-columns: 1fr; gap: 0.2rem; }
  summary, .pager a, .command button { padding-block: 0.45rem; }
  input, select { font-size: 1rem; }
}
`;

/** The findings page works without this. Over plain HTTP a browser has no clipboard API, except on localhost. */
export const SCRIPT = html`
for (const button of document.querySelectorAll(".command button")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const code = button.previousElementSibling;
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => { button.textContent = "Copy"; }, 2000);
  });
}
addEventListener("pageshow", ({ persisted }) => persisted && document.querySelector("form")?.reset());
const aged = document.getElementById("aged");
const loadedAt = Date.now();
if (aged) setInterval(() => { aged.hidden = Date.now() - loadedAt < 5 * 60 * 1000; }, 1000);
`;
