import assert from "node:assert/strict";
import { test } from "node:test";
import { NEEDS_SANDBOX } from "./support/confinement.mjs";
import { assertExamples, page } from "./support/manual.mjs";

/** Each section by its heading. Every one starts in a new home folder, so it must work without the others. */
const RECIPES = new Map(
  page("docs/recipes.md")
    .split(/^#{2,3} /m)
    .slice(1)
    .map((section) => [section.slice(0, section.indexOf("\n")), section]),
);

for (const [title, recipe] of RECIPES)
  test(`the recipe "${title}" does what it shows`, recipe.includes("(confined)") ? NEEDS_SANDBOX : {}, () => {
    assert.ok(assertExamples(recipe) > 0);
    assert.match(recipe, /^\*\*Limits\.\*\*/m);
  });
