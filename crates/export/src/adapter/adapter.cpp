// Written by `judge export`. Judges one test as judge does, and answers in another judge's protocol.
//
//   adapter kattis INPUT ANSWER FEEDBACK [FLAG...] -- SETTING...    an output validator
//   adapter cms INPUT ANSWER OUTPUT -- SETTING...                   a checker
//   adapter manager FROM_SOLUTION TO_SOLUTION -- SETTING...         the manager of a communication task
//
// Part of the credit counts only under one of the flags `share`, `points=WORTH` and `given`. Under `lenient`
// it is accepted and scores nothing. Under `whole=WORTH` a test scores all of that or fails.
#include <dirent.h>

#include "compare.h"

namespace {

void link_data(const Text &folder) {
    DIR *listing = folder.empty() ? nullptr : opendir(folder.c_str());
    if (!listing) return;
    while (const dirent *entry = readdir(listing)) {
        const Text name = entry->d_name;
        if (name != "." && name != ".." && !exists(name)) link_to(folder + "/" + name, name);
    }
    closedir(listing);
}

// A CMS manager opens two paths, in either order.
int run_manager(const Texts &words, int from, int to) {
    link_to("input", "input.txt");
    if (mkfifo("from-solution", 0600) != 0 || mkfifo("to-solution", 0600) != 0) throw Fault("cannot make pipes");
    const pid_t questions = fork();
    if (questions == 0) close(to), relay(from, open("from-solution", O_WRONLY)), _exit(0);
    const pid_t replies = fork();
    if (replies == 0) close(from), relay(open("to-solution", O_RDONLY), to), _exit(0);
    if (questions < 0 || replies < 0) throw Fault("cannot start a process");
    // So the solution sees the end of its input when the manager closes its pipe.
    dup2(open_file("/dev/null", O_WRONLY), to);
    const int code = run(words, open_file("input", O_RDONLY), create_file("stdout"));
    kill(questions, SIGKILL);
    // This ends the other, should the manager never have opened its pipe.
    while (waitpid(replies, nullptr, WNOHANG) == 0) close(open("to-solution", O_WRONLY | O_NONBLOCK)), usleep(1000);
    return code;
}

// Makes what was written the input of a second run, unless this is that run.
bool asks_for_second_run(const Text &protocol, const Text &written) {
    if (protocol != "testlib-twice" || exists(FIRST_INPUT)) return false;
    write_file(FIRST_INPUT, read_file("input"));
    write_file(NEXT_PASS, read_file(written));
    return true;
}

// The current folder has `input`, `answer` and `feedback`, and `output` unless there is an interactor.
Ruling judge(const Settings &settings, int from_solution, int to_solution) {
    const Text interactor = settings.text("interactor"), checker = settings.text("checker");
    if (!interactor.empty()) {
        link_data(settings.text("interactor-data"));
        if (starts_with(interactor, "dmoj-")) setenv("PYTHONUNBUFFERED", "1", 1);
        const Texts words = settings.all("interactor-word");
        const int code = interactor == "manager" ? run_manager(words, from_solution, to_solution) : run(words, from_solution, to_solution);
        const Ruling ruling = read_ruling(settings, "interactor", code);
        if (!ruling.is_accepted || asks_for_second_run(interactor, "output") || exists(NEXT_PASS)) return ruling;
        if (checker.empty() && !settings.has("compare")) return ruling;
        if (!exists("output")) write_file("output", "");
        if (interactor == "testlib-twice") link_to(FIRST_INPUT, "input");
    }
    if (checker.empty()) return compare(settings, read_file("answer"), read_file("output"));
    link_data(settings.text("checker-data"));
    const int input = open_file(checker == "kattis" ? "output" : "/dev/null", O_RDONLY);
    const Ruling ruling = read_ruling(settings, "checker", run(settings.all("checker-word"), input, create_file("stdout")));
    if (ruling.is_accepted) asks_for_second_run(checker, "stdout");
    return ruling;
}

Ruling checked(const Settings &settings, const Ruling &ruling) {
    const bool is_partial = ruling.has_points || ruling.credit != (ruling.is_accepted ? 1 : 0);
    if (is_partial && !settings.has("partial")) throw Fault("the problem was exported as one without partial credit: " + ruling.message);
    return ruling;
}

Text shown(double number) {
    char text[64];
    std::snprintf(text, sizeof text, "%.17g\n", number);
    return text;
}

int as_validator(const Texts &given, const Settings &settings) {
    const Text input = absolute(given.at(0)), answer = absolute(given.at(1)), feedback = absolute(given.at(2));
    const Scratch scratch(feedback);
    link_to(input, "input"), link_to(answer, "answer"), link_to(feedback, "feedback");
    if (exists(NEXT_PASS)) {
        // DOMjudge may give the input of this pass under that name.
        const Text text = read_file("input");
        unlink("input"), write_file("input", text), unlink(NEXT_PASS.c_str());
    }
    if (!settings.has("interactor")) write_file("output", read_all(0));
    const Ruling ruling = checked(settings, judge(settings, 0, 1));
    if (!ruling.message.empty()) write_file("feedback/judgemessage.txt", ruling.message);
    const bool is_scored = settings.has("share") || settings.has("points") || settings.has("given") || settings.has("lenient");
    if (!ruling.is_accepted && exists(NEXT_PASS)) throw Fault("another pass was asked for without accepting this one");
    if (!ruling.is_accepted && !(is_scored && ruling.credit > 0)) return 43;
    if (exists(NEXT_PASS)) return 42;
    const double credit = ruling.has_points ? 1 : ruling.credit;
    if (settings.has("share") && credit < 1) write_file("feedback/score_multiplier.txt", shown(credit));
    if (settings.has("points")) write_file("feedback/score.txt", shown(credit * settings.number("points")));
    if (settings.has("whole")) write_file("feedback/score.txt", settings.text("whole") + "\n");
    if (settings.has("given")) write_file("feedback/score.txt", shown(ruling.credit * (ruling.has_points ? 1 : settings.number("full"))));
    return 42;
}

int tell_cms(const Settings &settings, const Ruling &ruling) {
    const double credit = settings.has("share") && !ruling.has_points ? ruling.credit : ruling.is_accepted;
    // CMS shows the first line to the contestant, and the referee's own words may give the answer away.
    std::fprintf(stderr, "translate:%s\n", credit == 1 ? "success" : credit > 0 ? "partial" : "wrong");
    return std::fputs(shown(credit).c_str(), stdout) < 0;
}

int as_checker(const Texts &given, const Settings &settings) {
    const Text input = absolute(given.at(0)), answer = absolute(given.at(1)), output = absolute(given.at(2));
    const Scratch scratch(settings.text("scratch"));
    link_to(input, "input"), link_to(answer, "answer"), link_to(output, "output"), mkdir("feedback", 0700);
    return tell_cms(settings, checked(settings, judge(settings, -1, -1)));
}

int as_manager(const Texts &given, const Settings &settings) {
    // In the order in which CMS opens the other ends.
    const int to_solution = open_file(given.at(1), O_WRONLY), from_solution = open_file(given.at(0), O_RDONLY);
    const Scratch scratch(settings.text("scratch"));
    Text input = read_all(0), answer;
    if (settings.has("with-answer")) {
        // A manager is given no answer, so it follows the input, whose length is on the first line.
        const size_t start = input.find('\n') + 1, length = static_cast<size_t>(leading_number(input.substr(0, start)));
        answer = input.substr(start + length), input = input.substr(start, length);
    }
    write_file("input", input), write_file("answer", answer), mkdir("feedback", 0700);
    return tell_cms(settings, checked(settings, judge(settings, from_solution, to_solution)));
}

}  // namespace

int main(int count, char **arguments) try {
    // A solution that has ended must not end its interactor.
    signal(SIGPIPE, SIG_IGN);
    const Text caller = count > 1 ? arguments[1] : "";
    const size_t paths = caller == "manager" ? 2 : 3;
    Texts given;
    Settings settings;
    for (int at = 2; at < count; at++) {
        if (given.size() < paths) given.push_back(arguments[at]);
        else settings.add(arguments[at]);
    }
    return caller == "kattis" ? as_validator(given, settings) : caller == "cms" ? as_checker(given, settings) : as_manager(given, settings);
} catch (const std::exception &fault) {
    std::fprintf(stderr, "%s\n", fault.what());
    return 1;
}
