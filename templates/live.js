// Keeps the parts marked data-live up to date, unless someone is using them.
/** @returns {Promise<void>} */
async function refresh() {
  const status = /** @type {HTMLElement} */ (document.getElementById("status"));
  try {
    const reply = await fetch(location.href);
    if (!reply.ok || reply.redirected) throw new Error(reply.redirected ? "sign in again" : `status ${reply.status}`);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const next = fresh.getElementById(part.id);
      const isTypedIn = [...part.querySelectorAll("input")].some((input) => input.value !== input.defaultValue);
      const isInUse = isTypedIn || part.contains(document.activeElement) || part.querySelector("details[open]");
      if (next && !isInUse && !next.isEqualNode(part)) part.replaceWith(next);
    }
    status.hidden = true;
  } catch (error) {
    status.textContent = `This page may be out of date (${error instanceof Error ? error.message : error}). It keeps trying; reload it to see more.`;
    status.hidden = false;
  }
  setTimeout(refresh, 3000);
}
if (document.querySelector("[data-live]")) setTimeout(refresh, 3000);
addEventListener("submit", (event) => /** @type {Element} */ (event.target).setAttribute("aria-busy", "true"));
addEventListener("pageshow", () => document.querySelector("[aria-busy]")?.removeAttribute("aria-busy"));
