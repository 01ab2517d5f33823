// Extras for the console. Every page also works without them.
"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const get = (url) => fetch(url, { redirect: "error" }).then((reply) => (reply.ok ? reply : null), () => null);

// The monitor refreshes itself, unless that is turned off or someone is using it.
for (const monitor of all("[data-refresh]")) {
  const toggle = document.getElementById("refreshing");
  toggle.hidden = false;
  setInterval(async () => {
    if (!toggle.querySelector("input").checked || document.hidden || monitor.contains(document.activeElement)) return;
    const reply = await get(monitor.dataset.refresh);
    if (reply) monitor.innerHTML = await reply.text();
  }, 5000);
}

// A job shows its progress, and the page reloads when it ends.
for (const panel of all("[data-wait]")) {
  const timer = setInterval(async () => {
    const job = await (await get(panel.dataset.wait))?.json();
    if (!job) return;
    panel.querySelector("progress").value = job.progress;
    panel.querySelector("span").textContent = job.message || "Waiting to start";
    if (job.status === "done" || job.status === "failed") {
      clearInterval(timer);
      location.reload();
    }
  }, 700);
}

// Choosing a kind shows the keys that it uses.
for (const kind of all(".editor select[name$='.kind']")) {
  kind.addEventListener("change", () => {
    for (const key of all(":scope > [data-kinds]", kind.closest(".key").parentElement)) {
      key.hidden = !key.dataset.kinds.split(" ").includes(kind.value);
    }
  });
}

// A problem's link selects its line in the study file.
for (const link of all("[data-line]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const source = document.getElementById("text");
    const lines = source.value.split("\n");
    const start = lines.slice(0, link.dataset.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    source.setSelectionRange(start, start + lines[link.dataset.line - 1].length);
    source.focus();
  });
}

// Leaving with unsaved edits asks first.
for (const form of all("[data-guard]")) {
  let edited = false;
  form.addEventListener("input", () => (edited = true));
  form.addEventListener("submit", () => (edited = false));
  addEventListener("beforeunload", (event) => edited && event.preventDefault());
}
