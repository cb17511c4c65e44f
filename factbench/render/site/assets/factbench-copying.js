// The button that copies a run's command.
"use strict";

document.getElementById("copy").addEventListener("click", async () => {
  const [command, outcome] = ["command", "copied"].map((id) => document.getElementById(id));
  try {
    await navigator.clipboard.writeText(command.textContent);
    outcome.textContent = "Copied.";
  } catch {
    // A page that is served without HTTPS has no clipboard.
    getSelection().selectAllChildren(command);
    outcome.textContent = "The command is selected. Copy it as you would any text.";
  }
});
