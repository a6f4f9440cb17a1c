// Uses the page of browser_test.sh as a person would, and appends the outcome to it.
{
  const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent).join("|");
  const count = (selector) => document.querySelectorAll(selector).length;
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const outcomes = [];
  const expect = (what, actual, expected) => {
    if (actual !== expected) outcomes.push(`${what} is ${actual}, not ${expected}`);
  };
  const expectStep = (after, step) => expect(`the step after ${after}`, texts("#position"), `Step ${step} of 6`);

  expectStep("opening", 6);
  expect("the verdict", texts("#verdict"), "FAILED");
  expect("the number of sides", count(".side"), 2);
  expect("the first difference", texts(".chip.first b"), "t|t");
  expect("its ages", texts(".chip.first em"), "age 2|age 1");
  expect("the number of marked collections", count("#lanes .minor, #lanes .full"), 2);

  for (const [key, step] of [["ArrowRight", 6], ["ArrowLeft", 5], ["Home", 0], ["n", 5], ["End", 6],
    ["p", 5], ["v", 6], ["Home", 0], ["ArrowRight", 1], ["ArrowRight", 2]]) {
    press(key);
    expectStep(key, step);
  }
  expect("the current line", texts("#source .current span"), "a = new byte[1K]");
  expect("Eden", texts(".space.eden .chip b"), "t|a");
  expect("the number of references", count(".arrows > path"), 0);
  document.getElementById("next").click();
  expect("the number of references after the store", count(".arrows > path"), 1);
  document.getElementById("line-7").click();
  expectStep("a click on a line", 5);
  expect("from-space", texts(".space.from .chip em"), "age 1|age 1");
  expect("the story", texts("#story .row.minor"), "Minor collection 1, on request");

  expect("the comment", texts("#line-1 span"),
    '# <\/script><img src=x onerror="window.ran = 1"> <\!-- <\script> {{data}} \ufffd\ufffd');
  expect("the title", texts("#title").split("/").pop(), "<img src=x onerror=alert(1)>.gc");
  expect("the number of images", count("img"), 0);
  document.body.append(`\noutcome: ${outcomes.join("; ") || "all hold"}\n`);
}
