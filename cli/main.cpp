#include <fcntl.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>
#include <functional>

#include "tenure/cli/commands.hpp"
#include "tenure/properties/worker/worker.hpp"
#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/limits.hpp"

namespace tenure::cli {
namespace {

const CLI::Validator whole_number(
    [](const std::string& text) {
      std::uint64_t number = 0;
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
      return error == std::errc() && end == text.data() + text.size()
                 ? std::string()
                 : fmt::format("'{}' is not a whole number from 0 to 2^64 - 1", text);
    },
    "");

class Parser {
 public:
  explicit Parser(const char* program) : common_{.program = program} {
    app_.set_version_flag("--version", "tenure " TENURE_VERSION);
    app_.require_subcommand(1);
    app_.footer(
        "Exit status: 0 all holds, 1 a violation or a failed expect, 2 bad input or a missing "
        "tool.\n"
        "Example: tenure check --policy textbook --subject heap:hotspot-17");
    add_check();
    add_fuzz();
    add_shrink();
    add_run();
    add_debug();
    add_verify();
    add_export();
    add_prove();
    command("subjects", "List the subjects at hand", "tenure subjects", subjects);
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? exit_holds : exit_bad_input;
    }
    return action_();
  }

 private:
  CLI::App* command(const std::string& name, const std::string& purpose, const std::string& example,
                    const std::function<int()>& action) {
    return app_.add_subcommand(name, purpose)
        ->footer("Example: " + example)
        ->callback([this, action] { action_ = action; });
  }

  void add_policy(CLI::App* app) {
    app->add_option("--policy", common_.policy,
                    "textbook, or hotspot-N, parallel-N or g1-N for JDK 8, 11, 17, 21 or 25, and "
                    "any variants, in place of a scenario's own")
        ->type_name("POLICY");
  }
  void add_subject(CLI::App* app) {
    app->add_option("--subject", common_.subject,
                    "heap, heap:POLICY, a name from `tenure subjects`, or the path of an adapter "
                    "or a driver")
        ->type_name("NAME");
    app->add_flag("--sanitized", common_.sanitized, "Use the subject's build with ASan and UBSan");
    add_duration(app, "--timeout", common_.timeout, "Call it a hang when one step takes this long");
  }
  CLI::Option* add_exclusions(CLI::App* app) {
    app->add_option("--ignore", common_.ignored, "Go on past each failure with this signature")
        ->allow_extra_args(false)
        ->type_name("SIGNATURE");
    return app
        ->add_option("--without", common_.without,
                     "Keep these statements, types, ways, kinds of root, knobs or KNOB=VALUE out")
        ->allow_extra_args(false)
        ->type_name("NAME,...");
  }

  void add_html(CLI::App* app) {
    app->add_option("--html", common_.html, "Write a page that shows the heap step by step")
        ->type_name("FILE");
  }
  static CLI::Option* add_time(CLI::App* app, std::optional<Seconds>& time) {
    return add_duration(app, "--time", time, "Stop after this long: 30s, 10m, 8h");
  }
  static CLI::Option* add_duration(CLI::App* app, const std::string& name,
                                   std::optional<Seconds>& time, const std::string& purpose) {
    const std::map<std::string, double> units{{"ms", 0.001}, {"s", 1},    {"m", 60},
                                              {"min", 60},   {"h", 3600}, {"d", 86400}};
    return app
        ->add_option_function<double>(
            name, [&time](double seconds) { time = Seconds(seconds); }, purpose)
        ->transform(CLI::AsNumberWithUnit(units).description(""))
        ->check(CLI::Range(0.001, 1e9).description(""))
        ->type_name("TIME");
  }
  static CLI::Option* add_jobs(CLI::App* app, auto& jobs) {
    return app->add_option("-j,--jobs", jobs, "Processes to run at once")
        ->check(CLI::Range(1, 1024).description(""))
        ->type_name("N");
  }

  void add_check() {
    CLI::App* app =
        command("check", "Check a subject against the model, on generated scenarios or on files",
                "tenure check --subject hotspot --seed 7 --time 30s",
                [this] { return check(common_, check_); });
    CLI::Option* paths =
        app->add_option("paths", check_.paths, ".gc files and folders; - is standard input")
            ->type_name("PATH");
    add_policy(app);
    add_subject(app);
    app->add_option("--seed", check_.seed, "Repeat an earlier run")
        ->check(whole_number)
        ->type_name("N");
    app->add_option("--exhaustive", check_.exhaustive,
                    "Run every scenario of up to N statements over a small alphabet")
        ->check(whole_number)
        ->check(CLI::Range(1, 100).description(""))
        ->excludes(paths)
        ->excludes("--seed")
        ->type_name("N");
    app->add_option("--cases", check_.cases, "Stop after this many scenarios")
        ->check(whole_number)
        ->check(CLI::Range(1.0, 1e18).description(""))
        ->type_name("N");
    add_time(app, check_.time);
    add_duration(app, "--shrink-time", common_.shrink_time,
                 "Shrink a failure for at most this long (2m, or 30s with --time)");
    add_jobs(app, check_.jobs);
    app->add_option("--heaps", check_.heaps, "Sizes of heap to generate")
        ->check(CLI::IsMember({"mixed", "tiny", "jvm"}))
        ->excludes(paths);
    app->add_option("--max-object-size", check_.max_object_size,
                    "Generate no larger object, to get past a bug that you know")
        ->transform(CLI::AsSizeValue(false).description(""))
        ->check(CLI::Range(Bytes{64}, max_heap_bytes).description(""))
        ->excludes(paths)
        ->type_name("SIZE");
    app->add_option("--save", check_.save, "Where counterexamples go (counterexamples)")
        ->type_name("DIR");
    app->add_option("--known", check_.known, "Step around the bugs that are saved here")
        ->check(CLI::ExistingDirectory)
        ->type_name("DIR");
    add_exclusions(app)->excludes(paths);
    app->add_option("--repeat", check_.repeat, "Replay each file so many times")
        ->check(whole_number)
        ->check(CLI::Range(1.0, 1e9).description(""))
        ->needs(paths)
        ->type_name("N");
    app->add_option("--junit", check_.junit, "Write JUnit XML")->type_name("FILE");
    app->add_flag("--json", check_.json, "Print the result as JSON");
    add_html(app);
  }

  void add_fuzz() {
    CLI::App* app = command("fuzz", "Run or resume a libFuzzer campaign",
                            "tenure fuzz --dir campaign --time 8h --jobs 4",
                            [this] { return fuzz(common_, fuzz_); });
    app->add_option("--dir", fuzz_.directory, "Where the campaign is kept")->type_name("DIR");
    CLI::Option* time = add_time(app, fuzz_.time);
    add_jobs(app, fuzz_.jobs);
    add_policy(app);
    add_subject(app);
    add_exclusions(app);
    app->add_option("--seed", fuzz_.seed, "For libFuzzer's random choices")
        ->check(whole_number)
        ->type_name("N");
    CLI::Option* status =
        app->add_flag("--status", fuzz_.status, "Sum up the campaign, running or not")
            ->excludes(time);
    app->add_option("--merge", fuzz_.merge,
                    "Take in other campaigns, corpora and .gc files, then minimize")
        ->check(CLI::ExistingPath)
        ->excludes(time)
        ->excludes(status)
        ->type_name("PATH");
    app->add_flag("--minimize", fuzz_.minimize, "Drop the inputs that add no coverage")
        ->excludes(time)
        ->excludes(status);
    app->add_option("--print", fuzz_.print, "Print a fuzzer input as a scenario")
        ->excludes(time)
        ->excludes(status)
        ->type_name("FILE");
  }

  void add_shrink() {
    CLI::App* app = command("shrink", "Find the smallest scenario that fails the same way",
                            "tenure shrink long.gc -o short.gc --subject ./libmine.so",
                            [this] { return shrink(common_, shrink_); });
    app->add_option("file", shrink_.file, "A .gc file or a fuzzer's test case; - is standard input")
        ->required()
        ->type_name("FILE");
    app->add_option("-o,--output", shrink_.output, "Where to write it (standard output)")
        ->type_name("FILE");
    add_duration(app, "--shrink-time", common_.shrink_time,
                 "Stop after this long, with the best so far");
    add_jobs(app, shrink_.jobs);
    add_policy(app);
    add_subject(app);
    add_html(app);
  }

  void add_run() {
    CLI::App* app = command(
        "run", "Show what happens in a scenario and why, on the model or on a subject",
        "tenure run corpus/examples/eden-first.gc", [this] { return cli::run(common_, run_); });
    app->add_option("file", run_.file, "A .gc file or a Java listing; - is standard input")
        ->required()
        ->type_name("FILE");
    CLI::Option* log = app->add_flag("--log", run_.log, "Print the observation log instead");
    app->add_option("--why", run_.why, "Follow one object: a variable's last, or a number")
        ->excludes(log)
        ->type_name("NAME");
    app->add_flag("--all", run_.all, "Leave out no collection and no object")->excludes(log);
    add_policy(app);
    add_subject(app);
    add_html(app);
    app->add_flag("--json", run_.json, "Print where each object goes, and the collections, as JSON")
        ->excludes(log, "--why", "--subject", "--html");
  }

  void add_debug() {
    CLI::App* app = command("debug", "Replay a file under gdb, and stop where it fails",
                            "tenure debug crash.gc --subject ./libmine.so -- -ex backtrace",
                            [this] { return debug(common_, debug_); });
    app->add_option("file", debug_.file, "A .gc file or a fuzzer's test case")
        ->required()
        ->type_name("FILE");
    app->add_option("gdb", debug_.gdb_arguments, "Arguments for gdb, after --")->type_name("ARG");
    add_policy(app);
    add_subject(app);
  }

  void add_verify() {
    CLI::App* app =
        command("verify", "Check a recorded observation log against the model",
                "tenure verify corpus/examples/eden-first.gc corpus/examples/eden-first.jsonl",
                [this] { return verify(common_, verify_); });
    app->add_option("file", verify_.file, "A .gc file; - is standard input")
        ->required()
        ->type_name("FILE");
    app->add_option("log", verify_.log, "Its .jsonl log; - is standard input")
        ->required()
        ->type_name("FILE");
    add_policy(app);
    add_html(app);
  }

  void add_export() {
    CLI::App* app = command("export", "Write a scenario as a program in another language",
                            "tenure export corpus/examples/eden-first.gc --to java -o Eden.java",
                            [this] { return export_scenario(common_, export_); });
    app->add_option("file", export_.file, "A .gc file; - is standard input")
        ->required()
        ->type_name("FILE");
    app->add_option("--to", export_.language, "java, or the language of a driver, such as python")
        ->required();
    add_subject(app);
    add_duration(app, "--time", export_.time, "Look this long for a program that fails (1m)");
    app->add_option("-o,--output", export_.output, "Where to write it (standard output)")
        ->type_name("FILE");
    add_policy(app);
  }

  void add_prove() {
    CLI::App* app = command("prove", "Prove the policies in every state of a small heap",
                            "tenure prove --policy hotspot-17",
                            [this] { return prove(common_, proved_objects_); });
    app->add_option("--objects", proved_objects_,
                    "The most objects in the heap at once (3; 4 takes gigabytes)")
        ->check(CLI::Range(1, 4).description(""))
        ->type_name("N");
    add_policy(app);
  }

  CLI::App app_{"Tenure checks garbage collectors against a model of their policies.", "tenure"};
  std::function<int()> action_;
  Common common_;
  CheckArguments check_;
  FuzzArguments fuzz_;
  ShrinkArguments shrink_;
  RunArguments run_;
  DebugArguments debug_;
  VerifyArguments verify_;
  ExportArguments export_;
  std::size_t proved_objects_ = 3;
};

// The next file to be opened would take the number of a closed one, and get what is printed.
// Reading a closed input and writing a closed output still fail.
void hold_standard_descriptors() {
  for (int number = 0; const int mode : {O_WRONLY, O_RDONLY, O_WRONLY}) {
    if (fcntl(number++, F_GETFD) < 0) open("/dev/null", mode);
  }
}

}  // namespace
}  // namespace tenure::cli

int main(int argc, char** argv) {
  using namespace tenure::cli;
  hold_standard_descriptors();
  std::signal(SIGXFSZ, SIG_IGN);  // so that a file past its size limit is a failed write
  std::signal(SIGCHLD, SIG_DFL);  // if it is inherited as ignored, no child's status can be read
  try {
    const int status = Parser(argv[0]).run(argc, argv);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    std::fputs("tenure: cannot write to standard output\n", stderr);
    return status == exit_holds ? exit_bad_input : status;
  } catch (const tenure::Interrupted&) {
    return exit_interrupted;
  } catch (const std::bad_alloc&) {
    std::fputs("tenure: there is not enough memory for this input\n", stderr);
  } catch (const std::runtime_error& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "tenure: %s\n", error.what());  // fmt would throw if this fails too
  }
  return exit_bad_input;
}
