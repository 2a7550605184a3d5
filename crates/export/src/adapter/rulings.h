// What a checker or an interactor decided, in each protocol.
#pragma once

#include <cmath>

#include "system.h"

// In the feedback folder, which lasts from one pass to the next.
const Text FIRST_INPUT = "feedback/first-input";
const Text NEXT_PASS = "feedback/nextpass.in";

struct Ruling {
    // It may be accepted with only part of the credit, and rejected with some.
    bool is_accepted;
    // From 0 to 1. Where points have no bound, they themselves.
    double credit;
    Text message;
    bool has_points;
};

inline Ruling plain_ruling(bool is_accepted, const Text &message) {
    return {is_accepted, is_accepted ? 1.0 : 0.0, message, false};
}

// What follows the opening of the first line that has it.
inline bool find_line(const Text &text, const Text &opening, Text &rest) {
    const size_t at = ("\n" + text).find("\n" + opening);
    if (at != Text::npos) rest = text.substr(at + opening.size());
    return at != Text::npos;
}

inline double leading_number(const Text &text) {
    char *end;
    const double number = std::strtod(text.c_str(), &end);
    if (end == text.c_str() || !std::isfinite(number)) throw Fault("the score is not a number: " + text.substr(0, 200));
    return number;
}

inline Ruling share_of(double points, double full, const Text &message) {
    const double credit = points == full ? 1 : points / full;
    if (std::fabs(credit - 1) <= 1e-9) return plain_ruling(true, message);
    if (!(credit >= 0 && credit < 1)) throw Fault("the score is not between none and all of the points: " + message);
    return {false, credit, message, false};
}

inline Ruling accepting(Ruling ruling) {
    ruling.is_accepted = true;
    return ruling;
}

// Whether a referee's points are the score as they are, so that the output is accepted however few they are.
inline bool is_absolute(const Settings &settings) { return settings.text("meaning") == "absolute" || settings.text("meaning") == "required"; }

inline Ruling awarded(const Settings &settings, double points, const Text &message) {
    if (settings.text("meaning") == "forbidden") throw Fault("this problem takes no score from it: " + message);
    if (!settings.has("full")) return {true, points, message, true};
    const Ruling share = share_of(points, settings.number("full"), message);
    return is_absolute(settings) ? accepting(share) : share;
}

inline bool opens_with_verdict(const Text &said) {
    return starts_with(said, "wrong ") || starts_with(said, "unexpected eof") || starts_with(said, "points ");
}

inline Ruling of_testlib(const Settings &settings, int code, const Text &said) {
    Text rest;
    if (!opens_with_verdict(said) && find_line(said, "partially correct (", rest)) {
        const double percent = leading_number(rest);
        if (code == percent || code == percent + 50) return share_of(percent, 100, said);
    }
    if (code == 0 || code == 1 || code == 2 || code == 4 || code == 8) return plain_ruling(code == 0, said);
    if (code == 7 && find_line(said, "points ", rest)) return awarded(settings, leading_number(rest), said);
    throw Fault("exit code " + std::to_string(code) + ": " + said);
}

inline Ruling of_kattis(const Settings &settings, int code, const Text &said) {
    const Text score = read_file("feedback/score.txt"), factor = read_file("feedback/score_multiplier.txt");
    unlink("feedback/score.txt"), unlink("feedback/score_multiplier.txt");
    const Text own = read_file("feedback/judgemessage.txt"), message = own.empty() ? said : own;
    if (code != 42 && code != 43) throw Fault("exit code " + std::to_string(code) + ": " + message);
    if (!score.empty() && !factor.empty()) throw Fault("there are both score.txt and score_multiplier.txt");
    if (code == 43) {
        if (score.empty() && factor.empty()) return plain_ruling(false, message);
        if (score.empty() || !settings.has("scores-rejections")) throw Fault("a rejected output was given a score: " + message);
        Ruling ruling = awarded(settings, leading_number(score), message);
        ruling.is_accepted = false;
        return ruling;
    }
    if (!score.empty()) return awarded(settings, leading_number(score), message);
    if (factor.empty() && exists(NEXT_PASS)) return plain_ruling(true, message);
    if (factor.empty() && settings.text("meaning") == "required") throw Fault("an accepted output was given no score: " + message);
    if (!factor.empty() && settings.text("meaning") == "forbidden") return awarded(settings, 0, message);
    const Ruling share = share_of(factor.empty() ? 1 : leading_number(factor), 1, message);
    if (settings.has("unstated")) return awarded(settings, share.credit * settings.number("unstated"), message);
    return is_absolute(settings) ? accepting(share) : share;
}

inline Ruling of_hydro(const Settings &settings, int code, const Text &said) {
    const bool has_points = starts_with(said, "points "), is_partial = starts_with(said, "partially correct (");
    if (starts_with(said, "FAIL ") || (code != 0 && said.empty())) throw Fault("the checker failed: " + said);
    for (const char *order : {"status(", "score("}) {
        Text rest;
        for (const char *opening : {"", "ok ", "wrong answer ", "wrong output format "}) {
            if (find_line(said, opening + Text(order), rest)) throw Fault("judge does not support " + said);
        }
    }
    if (!has_points && !is_partial) return plain_ruling(starts_with(said, "ok "), said);
    const double stated = leading_number(said.substr(has_points ? 7 : 19)), share = stated > 1 ? stated / 100 : stated;
    const double full = settings.has("full") ? settings.number("full") : 100;
    return {has_points && share == 1, full > 0 ? std::floor(full * share) / full : 0, said, false};
}

inline Ruling of_dmoj(const Settings &settings, const Text &protocol, int code, const Text &said) {
    Text rest;
    if (code == 0 || code == 1 || (code == 2 && protocol != "dmoj-default")) return plain_ruling(code == 0, said);
    if (code == 7 && protocol == "dmoj-testlib" && find_line(said, "points ", rest)) {
        return accepting(share_of(leading_number(rest), settings.number("full"), said));
    }
    if (code == 7 && protocol == "dmoj-coci" && find_line(said, "partial ", rest)) {
        return accepting(share_of(leading_number(rest), leading_number(rest.substr(rest.find('/') + 1)), said));
    }
    throw Fault("exit code " + std::to_string(code) + ": " + said);
}

// Exit code 1 is a rejection, and also how most runtimes end after an exception. But a message may quote the output.
inline bool died_of_exception(const Text &said) {
    Text rest;
    for (const char *opening : {"Traceback (most recent call last):", "Exception in thread \"", "panic: ", "fatal error: ", "Node.js v",
                                "Runtime error ", "An unhandled exception occurred"}) {
        if (find_line(said, opening, rest) && read_file("output").find(opening + rest.substr(0, rest.find_last_not_of('\n') + 1)) == Text::npos) return !opens_with_verdict(said);
    }
    return false;
}

// From what the checker or the interactor left in the current folder.
inline Ruling read_ruling(Settings settings, const Text &role, int code) {
    const Text protocol = settings.text(role), said = read_file("stderr").substr(0, 1 << 16);
    settings.add("meaning=" + settings.text(role + "-points"));
    if (code != 0 && protocol != "kattis" && died_of_exception(said)) throw Fault(said);
    if (starts_with(protocol, "testlib")) return of_testlib(settings, code, said);
    if (protocol == "kattis") return of_kattis(settings, code, said);
    if (protocol == "hydro") return of_hydro(settings, code, said);
    if (starts_with(protocol, "dmoj-")) return of_dmoj(settings, protocol, code, said);
    const Text printed = read_file("stdout").substr(0, 1 << 16);
    if (protocol == "exit-code") return plain_ruling(code == 0, printed + said);
    if (code != 0) throw Fault("exit code " + std::to_string(code) + ": " + said);
    if (protocol != "module") return share_of(leading_number(printed), 1, said);
    Ruling ruling = share_of(leading_number(printed.substr(printed.find(' '))), 1, printed.substr(printed.find('\n') + 1));
    ruling.is_accepted = starts_with(printed, "True");
    return ruling;
}
