// Conflicts, and decisions that must hold.
import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { check, open, press, see } from "./browser.mjs";

export async function decide(url) {
  const [page, other] = [await open(url), await open(url)];
  await other.getByLabel("What did you find").fill("a second opinion");
  await page.locator(".side summary", { hasText: "Memory use on ledger" }).focus();
  await page.keyboard.press("Enter");
  assert.match(await page.locator("details[open] mark").innerText(), /^ledger_memory-percent baseline=/);
  await check(page, "conflict");
  const [left, right] = await Promise.all((await page.locator(".side").all()).map((side) => side.boundingBox()));
  assert.equal(left.y, right.y);
  assert.equal(await page.locator(".side", { hasText: "To settle it." }).count(), 2);

  await page.getByLabel("What did you find").fill("<b>the heap is full</b>");
  await page.keyboard.press("Enter");
  await press(page, "It is memory pressure on ledger");
  await page.getByRole("heading", { name: "decided by token" }).waitFor();
  await press(other, "It is latency spike on fraud");
  await see(other, "token has already decided for memory pressure on ledger");
  assert.equal(await other.getByLabel("A note").inputValue(), "a second opinion");
}

export async function findDecision(url) {
  const page = await open(url);
  await see(page, "not latency spike on fraud: <b>the heap is full</b>");
  await check(page, "decided");
  await page.getByRole("link", { name: "Incidents" }).click();
  await page.getByRole("link", { name: "Memory pressure on ledger, decided by token" }).waitFor();
  await page.goto(url.slice(0, url.indexOf("/incidents")));
  await page.getByRole("button", { name: "Sign out" }).waitFor({ timeout: 5000 });
}

/** `folder` also holds `later.txt`, the metrics of a later time in which only cart is to blame. */
export async function decideAmongThree(url, folder) {
  const [page, other] = [await open(url), await open(url)];
  assert.equal(await page.locator(".side").count(), 3);
  assert.equal(await page.getByRole("button", { name: "Mark right" }).count(), 0);
  await check(page, "three-sides");
  await press(page, "None of them");
  await other.getByRole("heading", { name: "The cause is unknown" }).waitFor();
  await press(page, "Undo the decision");
  await press(page, "It is disk pressure on store");
  await other.getByRole("heading", { name: "Disk pressure on store, decided by token" }).waitFor();
  assert.equal(await other.locator(".side").count(), 0);

  const verdict = () => Promise.all([".facts div:nth-child(2)", ".first", "#case"].map((part) => page.locator(part).innerText()));
  await see(page, "Next steps for store");
  const decided = await verdict();
  renameSync(`${folder}/later.txt`, `${folder}/incident/metrics.csv`);
  await see(page, "Newer data points to CPU saturation on cart");
  assert.deepEqual(await verdict(), decided);
  await check(page, "overtaken");
  await press(page, "Undo the decision");
  await page.getByRole("heading", { name: "CPU saturation on cart", exact: true }).waitFor();
}

/** A tab that no longer refreshes must not undo a decision that it never showed. */
export async function staleTab(url) {
  const [page, stale] = [await open(url), await open(url)];
  await press(page, "It is memory pressure on ledger");
  await stale.getByRole("button", { name: "Undo the decision" }).waitFor();
  await stale.route("**/*", (route) => (route.request().resourceType() === "fetch" ? route.abort() : route.continue()));
  await press(page, "Undo the decision");
  await press(page, "It is latency spike on fraud");
  await page.getByRole("heading", { name: "Latency spike on fraud, decided by token" }).waitFor();
  await stale.getByLabel("A note").fill("it was not the ledger");
  await press(stale, "Undo the decision");
  await see(stale, "the verdict has changed since your page was drawn");
  await page.reload();
  await page.getByRole("heading", { name: "Latency spike on fraud, decided by token" }).waitFor();
}
