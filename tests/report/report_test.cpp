#include <gmock/gmock.h>

#include <algorithm>

#include "tenure/properties/search/files.hpp"
#include "tenure/report/page/page.hpp"
#include "tenure/report/story.hpp"

namespace tenure::report {
namespace {

using testing::HasSubstr;
using testing::Not;

Source source_of(const std::string& text_or_path) {
  return text_or_path.ends_with(".gc") ? read_source(text_or_path) : Source{"a.gc", text_or_path};
}
Playback alone(const std::string& text_or_path) {
  return {parse_scenario(source_of(text_or_path))};
}

std::string story(const Playback& playback, const std::string& why = "", bool all = false) {
  std::string text;
  const auto listen = [&](const Lines& lines) { text += render(lines, false); };
  why.empty() ? tell_story(playback, all, listen) : tell_life(playback, why, all, listen);
  return text;
}

std::string log_of(const Playback& playback) {
  std::string text;
  tell_log(playback, [&](std::string_view line) { text.append(line) += '\n'; });
  return text;
}

// A subject that did what the model does on `did`, when it was given `asked`.
Playback subject(const std::string& asked, const std::string& did, std::uint32_t claims,
                 const Verdict& verdict = {}) {
  LogFile log;
  log.append(log_of(alone(did)));
  Profile profile{.claims = claims, .capabilities = ~0U};
  profile.vocabulary.finalizable = TENURE_ANY_OBJECT;
  profile.vocabulary.weak.fill({.holders = TENURE_ANY_OBJECT, .most_entries = 9});
  return playback_of_subject(alone(asked).scenario, "mine", profile, verdict, std::move(log));
}

TEST(Story, gives_each_reason) {
  const std::string tiny = "heap eden=1K survivor=64 old=32K\n";
  const std::vector<std::vector<std::string>> cases{
      {"corpus/examples/eden-first.gc", "hotspot-17", "1 minor collection, 0 full",
       "c  byte[2M]  to old by overflow: size 2,097,168 (2M) fits no survivor space",
       "Eden 6M -> 0", "4,194,320 (4M) of 8M: d", "6,291,504 (6M) in 3 objects by overflow"},
      {"corpus/examples/dynamic-age-cumulative.gc", "running sum 614,432 (600K) > the target",
       "2 from the next minor collection on", "by dynamic age: age 2 >= the threshold 2"},
      {"corpus/examples/dynamic-age.gc", "(512K), tipped by 32 header bytes"},
      {"corpus/examples/age-15.gc", "by age: age 15 >= the threshold 15", "bytes that reached it"},
      {"corpus/examples/pretenure-equal.gc", "tipped by 16 header bytes", "1 object by pretenure"},
      {"corpus/examples/larger-than-eden.gc", "> Eden's capacity", "1 object as larger than Eden"},
      {"corpus/examples/promotion-guarantee.gc", "not certain: old's", "but worth the risk"},
      {"corpus/examples/full-resets-age.gc", "a  byte[1K]  1 -> 0", "saved for its hash"},
      {"corpus/textbook/guarantee-off.gc", "HandlePromotionFailure is off", "in place of"},
      {"a = new byte[5M]\na = new byte[5M]", "a keeps its old object alive"},
      {"t = new Object[1]\ngc full\na = new byte[8]\nt[0] = a\na = null\nt = null\ngc minor",
       "#2 (was a)  byte[8]  unreachable, but kept alive by the dead old object #1 (was t)"},
      {"t = new Object[2]\na = new byte[8]\nt[1] = a\na = null\ngc minor", "t[1]  byte[8]"},
      {tiny + "a = new byte[24]\nb = new byte[24]\ngc minor", "another visiting order",
       "size 40 > to-space's free space 24, tipped by 32 header bytes"},
      {"a = new byte[7M]\ngc full\nb = new byte[7M]\nc = new byte[7M]", "stranded",
       "Full collection 2, because promotion failed", "Full collection 3, as the last resort",
       "1 allocation ran out of memory"},
  };
  for (const std::vector<std::string>& row : cases) {
    const std::string text = story(alone(row[0]));
    for (std::size_t i = 1; i < row.size(); ++i) EXPECT_THAT(text, HasSubstr(row[i])) << row[0];
  }
}

TEST(Story, passes_over_what_is_uneventful_or_not_tipped) {
  const std::string text = story(alone("corpus/examples/eden-first.gc"));
  for (const char* noise : {"Step 1", "tipped", "order", "\033"}) {
    EXPECT_THAT(text, Not(HasSubstr(noise)));
  }
}

TEST(Story, is_the_same_along_a_log_that_agrees) {
  for (const std::filesystem::path& path : scenario_files({"corpus/examples"})) {
    const Playback model = alone(path);
    LogFile log;
    log.append(log_of(model));
    const std::string told = story(model);
    const std::string followed = story(playback_of_log(model.scenario, std::move(log), {}));
    EXPECT_EQ(told.substr(told.find('\n')), followed.substr(followed.find('\n'))) << path;
  }
}

TEST(Story, is_bounded_but_tells_what_is_new) {
  const Playback playback = alone(
      "h = null\nrepeat 1000 {\nn = new Object[1]\nn[0] = h\nh = n\n}\n"
      "repeat 100 {\ngc minor\n}\ngc full");
  const std::string text = story(playback);
  EXPECT_LT(std::ranges::count(text, '\n'), 400);
  for (const char* part : {"and 994 more", "80 more eventful steps", "Full collection 1"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_GT(std::ranges::count(story(playback, "", true), '\n'), 16 * 1000);
}

TEST(Story, shows_what_the_model_expected_of_an_unfinished_step) {
  const Verdict crash{Violation{.rule = Rule::crash, .step = 2}};
  const Playback playback =
      subject("a = new byte[8]\ngc minor\ngc full", "a = new byte[8]", TENURE_WHOLE_POLICY, crash);
  EXPECT_THAT(story(playback), testing::AllOf(HasSubstr("unfinished"), HasSubstr("age 0 -> 1"),
                                              Not(HasSubstr("gc full"))));
  EXPECT_EQ(log_of(playback), log_of(alone("a = new byte[8]")));
}

TEST(Story, gives_no_reasons_for_a_subject_without_a_whole_policy) {
  const std::string text = "a = new byte[8]\ngc minor";
  EXPECT_THAT(story(subject(text, text, TENURE_AGE_THRESHOLD)),
              testing::AllOf(HasSubstr("from-space a  byte[8]  age 1"), Not(HasSubstr("copied"))));
  EXPECT_THAT(
      story(subject("new byte[8]\n" + text, "new byte[8]\n" + text, 0)),
      testing::AllOf(HasSubstr("1 object: a"), Not(HasSubstr("Eden")), Not(HasSubstr("24"))));
}

TEST(Story, shows_the_failing_step_of_any_subject_with_all_that_takes_part) {
  const std::string did =
      "t = new Object[1] weak(keys=2); k = new byte[1]; v = new byte[2]; weak t[1] = v key k\n"
      "t[0] = k; weak w = k; pin v; v = null; repeat 30 { new byte[3] }\n"
      "f = new byte[4]; finalize f; f = null; refuse 1 after 0\n";
  const std::string asked = did + "x = new byte[5]\ngc full";
  for (const Rule rule : {Rule::crash, Rule::weak_kept}) {
    const Playback playback =
        subject(asked, did, 0, {Violation{.rule = rule, .what = "#2", .step = 43}});
    const std::string text = story(playback);
    for (const char* part :
         {"Step 43, line 4: x = new", "earlier +line 3: refuse 1 after 0",
          "involved +k +byte.1. +#2, in weak root w\n +x +byte.5.",
          "live +t +Object.1. +#1, weak.keys=2., .0. = k, weak .1. = #3 key k",
          "#3 .was v. +byte.2. +pinned", "dead +#34 .was f. +byte.4. +finalizer .line 3.",
          "and 24 more\n", "After 43 steps"}) {
      EXPECT_THAT(text, testing::ContainsRegex(part));
    }
    EXPECT_THAT(text, testing::AllOf(Not(HasSubstr("gc full")), Not(HasSubstr("out of memory"))));
    const std::string page = page_of(playback, source_of(asked));
    for (const char* part : {"Step 43, line 4", R"("traits":["pinned"])", R"("weak":[1,2])"})
      EXPECT_TRUE(page.find(part) != std::string::npos) << part;
  }
}

TEST(Story, of_a_subject_with_no_policy_has_no_empty_heading_and_no_object_twice) {
  const std::string steps =
      "gc full; gc step 1; refuse 1 after 9; a = new byte[5M]; a = new byte[5M]; a = new byte[1]\n"
      "gc full";
  const std::string text = story(subject(steps, steps, 0));
  EXPECT_THAT(text, Not(testing::ContainsRegex("(Step [^\n]*|subject collected)\n\n")));
  EXPECT_THAT(text, HasSubstr("1 object: a\n"));
}

TEST(Story, gives_reasons_until_a_statement_beyond_the_policy_has_run) {
  const std::string start = "a = new byte[8]\nrepeat 0 { pin a }\n";
  const std::string asked = start + "gc minor\npin a\ngc full";
  const Verdict early{Violation{.rule = Rule::age_threshold, .step = 2}};
  EXPECT_THAT(story(subject(asked, start + "gc full\npin a\ngc full", TENURE_WHOLE_POLICY, early)),
              testing::AllOf(HasSubstr("differs"), HasSubstr("age 0 -> 1"), Not(HasSubstr("pin"))));
  const Verdict late{Violation{.rule = Rule::pinned_stays, .step = 4}};
  EXPECT_THAT(story(subject(asked, start + "gc minor\npin a", TENURE_WHOLE_POLICY, late)),
              testing::AllOf(HasSubstr("its policy does not know"), HasSubstr("Step 4"),
                             HasSubstr("pinned")));
}

TEST(Story, passes_over_the_statements_that_the_checker_skipped) {
  const Playback playback =
      subject("a = null\na[0] = a\ngc minor", "a = null\ngc minor", TENURE_WHOLE_POLICY);
  EXPECT_THAT(story(playback),
              testing::AllOf(HasSubstr("Step 2, line 3: gc minor"), HasSubstr("After 2 steps")));
}

TEST(Story, tells_of_weak_references_and_finalizers_alone_and_from_a_log) {
  const std::string text =
      "a = new byte[8]; weak w = a; a = null; gc minor; a = weak w\n"
      "b = new byte[9]; finalize b then c = it; b = null; gc full; gc step 3";
  for (const Playback& playback : {alone(text), subject(text, text, 0)}) {
    EXPECT_THAT(story(playback),
                testing::AllOf(HasSubstr("weak w, which led to #1 (was a)"),
                               testing::ContainsRegex("read +null"),
                               testing::ContainsRegex("finalized +#2"), HasSubstr("gc step 3")));
    EXPECT_THAT(page_of(playback, source_of(text)), HasSubstr("which led to"));
  }
}

TEST(Life, draws_the_mark_word_where_the_policy_has_it) {
  const std::string steps = "a = new byte[1]\nrepeat 5 {\ngc minor\n}\nhash a\nlock a";
  const std::string hash(31, 'h');
  EXPECT_THAT(story(alone(steps), "a"),
              HasSubstr(std::string(25, '0') + ' ' + hash + " 0 0101 0 00"));
  EXPECT_THAT(story(alone("policy hotspot-25\n" + steps), "a"),
              HasSubstr("  " + std::string(22, '0') + ' ' + hash + " 0000 0101 0 00"));
}

TEST(Life, follows_one_object_to_its_end) {
  const Playback playback = alone("a = new byte[1]\na = new byte[2]\nb = null\ngc minor");
  EXPECT_THAT(story(playback, "a"), HasSubstr("#2 is in from-space, at age 1"));
  EXPECT_THAT(story(playback, "#1"), testing::AllOf(HasSubstr("16 header + 1 data + 7 padding"),
                                                    HasSubstr("unreachable"), HasSubstr("freed")));
  for (const char* name : {"c", "b", "3", "0"}) EXPECT_THROW(story(playback, name), InputError);
}

TEST(Page, is_bounded_and_keeps_the_violating_step) {
  const Source source = source_of(
      "h = null\nrepeat 500 {\nn = new Object[1]\nn[0] = h\nh = n\n}\n"
      "repeat 20000 {\nnew byte[64K]\n}\n" +
      std::string(5000, '\n') + "expect full 9\nrepeat 20000 {\nnew byte[64K]\n}");
  Playback playback{parse_scenario(source)};
  playback.violation = play(playback, [](const Moment&) {});
  const std::string page = page_of(playback, source);
  EXPECT_LT(page.size(), 2 * mib);
  for (const char* kept : {"Step 21,501,", "Step 41,501,", R"([5010,"expect full 9"])"}) {
    EXPECT_TRUE(page.find(kept) != std::string::npos) << kept;
  }
}

}  // namespace
}  // namespace tenure::report
