// node pages.mjs STEP URL. With SCREENSHOTS set to a folder, it also saves each page that it checks.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import axe from "axe-core";
import { chromium } from "playwright-core";

const [step, url] = process.argv.slice(2);
const executablePath = execSync("command -v chromium", { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
const errors = [];

async function check(page, name) {
  await page.evaluate(axe.source);
  for (const [width, colorScheme] of [[390, "dark"], [1440, "light"]]) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate("axe.run({ preload: false })");
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    assert.deepEqual(serious.map(({ id, nodes }) => `${name} ${id}: ${nodes[0].html}`), []);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width, `${name} scrolls sideways`);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${width}.png`, fullPage: true });
  }
}

async function open() {
  const page = await (await browser.newContext()).newPage();
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(url);
  if (url.startsWith("http")) {
    await check(page, "sign-in");
    await page.getByLabel("Token").fill("open-sesame");
    await page.keyboard.press("Enter");
    await page.waitForURL(url);
  }
  return page;
}

try {
  const page = await open();
  if (step === "decide") {
    const other = await open();
    await other.getByLabel("What did you find").fill("a second opinion");
    await page.locator(".side summary", { hasText: "Memory on ledger" }).focus();
    await page.keyboard.press("Enter");
    assert.match(await page.locator("details[open] mark").innerText(), /^ledger_memory-percent baseline=/);
    await check(page, "conflict");
    await page.getByLabel("What did you find").fill("<b>the heap is full</b>");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "It is memory pressure on ledger" }).click();
    await page.getByRole("heading", { name: "decided by token" }).waitFor();
    await other.getByRole("button", { name: "It is latency spike on fraud" }).click();
    await other.getByText("token has already decided for memory pressure on ledger").waitFor();
  } else if (step === "find") {
    await page.getByText("not latency spike on fraud. <b>the heap is full</b>").waitFor();
    await check(page, "decided");
    await page.getByRole("link", { name: "forkdx incidents" }).click();
    await page.getByRole("link", { name: "Memory pressure on ledger, decided by token" }).waitFor();
    await check(page, "list");
    await page.route("**/incidents", (route) => route.abort());
    await page.getByText("This page may be out of date").waitFor();
  } else {
    await check(page, "report");
    assert.ok((await page.locator("figure svg").count()) > 1);
    assert.deepEqual(await page.evaluate("performance.getEntriesByType('resource')"), []);
  }
  assert.deepEqual(errors, []);
} finally {
  await browser.close();
}
