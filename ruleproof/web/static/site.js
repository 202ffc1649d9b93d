// Every page works without this. It follows a job, weighs an upload, copies a selection and opens a linked form.

const stale = document.getElementById("stale");
if (stale) {
  const watching = setInterval(async () => {
    const reply = await fetch(`/jobs/${stale.dataset.job}/state`).catch(() => null);
    if (!reply?.ok || (await reply.text()) === stale.dataset.state) return;
    clearInterval(watching);
    // A page with forms is never reloaded under its reader, who may be typing.
    if ("follow" in stale.dataset) location.reload();
    else stale.hidden = false;
  }, "follow" in stale.dataset ? 1000 : 5000);
}

const upload = document.querySelector("input[data-limit]");
upload?.addEventListener("change", () => {
  upload.setCustomValidity(upload.files[0]?.size > upload.dataset.limit ? upload.dataset.refusal : "");
  upload.reportValidity();
});

const flagButton = document.getElementById("flag-selection");
if (flagButton) {
  document.addEventListener("selectionchange", () => {
    const selection = getSelection();
    const inText = selection.anchorNode?.parentElement.closest(".prose");
    if (inText && selection.toString().trim()) {
      flagButton.dataset.quote = selection.toString().trim();
      flagButton.hidden = false;
    } else if (!flagButton.matches(":hover, :focus")) {
      flagButton.hidden = true;
    }
  });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  const details = link && document.getElementById(link.hash.slice(1));
  if (!(details instanceof HTMLDetailsElement)) return;
  event.preventDefault();
  details.open = true;
  const fields = details.querySelector("form").elements;
  if (link.dataset.rule) fields.rule.value = link.dataset.rule;
  if ("quote" in link.dataset) fields.quote.value = link.dataset.quote;
  if (flagButton) flagButton.hidden = true;
  (fields.rule && !fields.rule.value ? fields.rule : fields.reason).focus();
});
