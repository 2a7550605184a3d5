// What a checker or an interactor decided, in each protocol.
#pragma once

#include <cmath>

#include "system.h"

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

inline Ruling awarded(const Settings &settings, double points, const Text &message) {
    if (!settings.has("full")) return {true, points, message, true};
    const Ruling share = share_of(points, settings.number("full"), message);
    return settings.has("absolute") ? accepting(share) : share;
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
    if (code == 43 || (score.empty() && factor.empty())) return plain_ruling(code == 42, message);
    if (!score.empty()) return awarded(settings, leading_number(score), message);
    const Ruling share = share_of(leading_number(factor), 1, message);
    return settings.has("absolute") ? accepting(share) : share;
}

inline Ruling of_hydro(const Settings &settings, int code, const Text &said) {
    const bool has_points = starts_with(said, "points "), is_partial = starts_with(said, "partially correct (");
    if (starts_with(said, "FAIL ") || (code != 0 && said.empty())) throw Fault("the checker failed: " + said);
    if (!has_points && !is_partial) return plain_ruling(starts_with(said, "ok "), said);
    const double stated = leading_number(said.substr(has_points ? 7 : 19)), share = stated > 1 ? stated / 100 : stated;
    const double full = settings.has("full") ? settings.number("full") : 100;
    return {has_points && share == 1, full > 0 ? std::floor(full * share) / full : 0, said, false};
}

inline Ruling of_dmoj(const Settings &settings, int code, const Text &said) {
    Text rest;
    if (code >= 0 && code <= 2) return plain_ruling(code == 0, said);
    if (code == 7 && find_line(said, "points ", rest)) {
        return accepting(share_of(leading_number(rest), settings.number("full"), said));
    }
    if (code == 7 && find_line(said, "partial ", rest)) {
        return accepting(share_of(leading_number(rest), leading_number(rest.substr(rest.find('/') + 1)), said));
    }
    throw Fault("exit code " + std::to_string(code) + ": " + said);
}

// From what the program left in the current folder.
inline Ruling read_ruling(const Settings &settings, const Text &protocol, int code) {
    const Text said = read_file("stderr").substr(0, 1 << 16);
    // Exit code 1 is a rejection, and also how most runtimes end after an exception.
    for (const char *opening : {"Traceback (most recent call last):", "Exception in thread \"", "panic: "}) {
        if (code != 0 && protocol != "kattis" && starts_with(said, opening)) throw Fault(said);
    }
    if (starts_with(protocol, "testlib")) return of_testlib(settings, code, said);
    if (protocol == "kattis") return of_kattis(settings, code, said);
    if (protocol == "hydro") return of_hydro(settings, code, said);
    if (protocol == "dmoj") return of_dmoj(settings, code, said);
    const Text printed = read_file("stdout").substr(0, 1 << 16);
    if (protocol == "exit-code") return plain_ruling(code == 0, printed + said);
    if (code != 0) throw Fault("exit code " + std::to_string(code) + ": " + said);
    if (protocol != "dmoj-module") return share_of(leading_number(printed), 1, said);
    Ruling ruling = share_of(leading_number(printed.substr(printed.find(' '))), 1, printed.substr(printed.find('\n') + 1));
    ruling.is_accepted = starts_with(printed, "True");
    return ruling;
}
