// Each test goes on from the last, so after a failure the rest would only wait out their patience.

import { test as nodeTest } from "node:test";

let failed = false;

export function test(name, run) {
  nodeTest(name, async (context) => {
    if (failed) return context.skip("an earlier test failed");
    failed = true;
    await run();
    failed = false;
  });
}
