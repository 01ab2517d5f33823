// Extras for a participant's page. Every page also works without them.
"use strict";
const form = document.getElementById("answer");
const field = (name) => form.elements.namedItem(name);

// Time with the tab hidden.
let away = Number(field("away_ms").value);
let hiddenSince = document.hidden ? performance.now() : null;
document.addEventListener("visibilitychange", () => {
  if (hiddenSince !== null) away += performance.now() - hiddenSince;
  hiddenSince = document.hidden ? performance.now() : null;
});

// Questions that depend on an answer on the same page.
function showConditional() {
  for (const question of form.querySelectorAll("[data-if]")) {
    const picked = form.querySelector(`[name="${question.dataset.if}"]:checked`);
    const applies = picked && !picked.closest("[hidden]") && question.dataset.values.split("|").includes(picked.value);
    question.hidden = !applies;
    question.querySelector(".condition").hidden = true;
  }
}
form.addEventListener("change", showConditional);
showConditional();

// Send without leaving the page until the server has the answer. Sending twice is harmless.
let retry;
async function send() {
  clearTimeout(retry);
  form.setAttribute("aria-busy", "true");
  const body = new URLSearchParams(new FormData(form));
  const options = { method: "POST", body, headers: { "X-Answer": "script" }, signal: AbortSignal.timeout(20000) };
  const reply = await fetch(form.getAttribute("action"), options).catch(() => null);
  if (reply && reply.status === 204) return location.replace(reply.headers.get("Location"));
  if (reply && reply.status < 500) return HTMLFormElement.prototype.submit.call(form); // show what to correct
  form.removeAttribute("aria-busy");
  document.getElementById("unsent").hidden = false;
  retry = setTimeout(send, 3000);
}
form.addEventListener("submit", (event) => {
  field("away_ms").value = Math.round(away);
  if (!("timeout" in AbortSignal) || event.submitter?.name === "reveal") return;
  event.preventDefault();
  if (!form.hasAttribute("aria-busy")) send();
});

// Shortcuts, which can be turned off (WCAG 2.1.4).
const shortcuts = document.getElementById("shortcuts");
if (shortcuts) {
  const enabled = shortcuts.querySelector("input");
  enabled.checked = localStorage.getItem("shortcuts") !== "off";
  enabled.addEventListener("change", () => localStorage.setItem("shortcuts", enabled.checked ? "on" : "off"));
  shortcuts.hidden = false;
  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("textarea, [type=text]");
    if (!enabled.checked || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" && event.target === document.body) form.requestSubmit();
    const input = shortcutTarget(event.key.toLowerCase());
    if (input) {
      input.focus();
      input.click();
    }
  });
}

// A number goes to the first scale that has no answer yet, or else to the one in focus.
function shortcutTarget(key) {
  const decision = { y: "yes", n: "no" }[key];
  if (decision) return form.querySelector(`[name=decision][value=${decision}]`);
  if (!/^[0-9]$/.test(key)) return null;
  const scales = [...form.querySelectorAll(".scale")].filter((scale) => !scale.closest("[hidden]"));
  const scale = scales.find((each) => !each.querySelector(":checked")) ?? document.activeElement.closest(".scale");
  return scale?.querySelector(`[value="${key === "0" ? 10 : key}"]`);
}
