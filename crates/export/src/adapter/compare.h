// The built-in comparisons of judge, and those of the judges whose packages it reads.
#pragma once

#include <algorithm>
#include <cmath>

#include "rulings.h"

const char BLANKS[] = " \t\n\v\f\r";

inline Text without_last(const Text &text, const char *bytes = BLANKS) {
    return text.substr(0, text.find_last_not_of(bytes) + 1);
}

inline Text in_lower_case(Text text) {
    for (char &letter : text) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter;
    return text;
}

// Reads gaps of blanks and tokens by turns.
struct Reader {
    const Text &text;
    size_t at;

    Text up_to(size_t end) {
        const size_t start = at;
        at = std::min(end, text.size());
        return text.substr(start, at - start);
    }
    Text gap() { return up_to(text.find_first_not_of(BLANKS, at)); }
    Text token() { return up_to(text.find_first_of(BLANKS, at)); }
};

inline Texts tokens(const Text &text) {
    Texts found;
    for (Reader reader{text, 0}; reader.gap(), reader.at < text.size();) found.push_back(reader.token());
    return found;
}

inline Text joined_tokens(const Text &text) {
    Text joined;
    for (const Text &token : tokens(text)) joined += (joined.empty() ? "" : " ") + token;
    return joined;
}

// The pieces between any of `breaks`, down to an empty one after the last, each as `change` leaves it.
template <class Change>
Texts pieces(const Text &text, const char *breaks, Change change) {
    Texts found;
    for (size_t at = 0, end = 0; end != Text::npos; at = end + 1) {
        end = text.find_first_of(breaks, at);
        found.push_back(change(text.substr(at, end - at)));
    }
    return found;
}

inline Text as_it_is(const Text &text) { return text; }
inline Text trimmed(const Text &text) { return without_last(text); }

inline Texts filled(Texts lines) {
    lines.erase(std::remove(lines.begin(), lines.end(), ""), lines.end());
    return lines;
}

inline Texts sorted(Texts items) {
    std::sort(items.begin(), items.end());
    return items;
}

template <class Change>
Texts each(Texts items, Change change) {
    std::transform(items.begin(), items.end(), items.begin(), change);
    return items;
}

// A number as its digits, with a sign each, times a power of ten. So no size or precision is lost.
struct Decimal {
    std::vector<int> digits;
    // Of the first digit, which is not zero.
    long long place = 0;

    bool parse(const Text &token) {
        const size_t start = token[0] == '-' || token[0] == '+', end = std::min(token.find_first_of("eE"), token.size());
        Text body = token.substr(start, end - start);
        const size_t point = std::min(body.find('.'), body.size());
        body.erase(point, 1);
        Text power = end < token.size() ? token.substr(end + 1) : "0";
        const bool is_small = starts_with(power, "-");
        power.erase(0, is_small || starts_with(power, "+"));
        for (const Text &part : {body, power}) {
            if (part.empty() || part.find_first_not_of("0123456789") != Text::npos) return false;
        }
        const long long exponent = std::strtoll(power.c_str(), nullptr, 10);
        const size_t zeros = std::min(body.find_first_not_of('0'), body.size());
        if (exponent >= 100000000000000000) return false;
        place = static_cast<long long>(point) - static_cast<long long>(zeros) - 1 + (is_small ? -exponent : exponent);
        for (const char digit : body.substr(zeros)) digits.push_back(token[0] == '-' ? '0' - digit : digit - '0');
        return true;
    }

    int digit(long long at) const {
        return at <= place && place - at < static_cast<long long>(digits.size()) ? digits[static_cast<size_t>(place - at)] : 0;
    }

    // The size of the difference as a factor, and in `at` the power of ten.
    long double minus(const Decimal &other, long long &at) const {
        const Decimal &one = digits.empty() ? other : *this, &two = other.digits.empty() ? *this : other;
        const long long last = std::min(one.place - static_cast<long long>(one.digits.size()),
                                        two.place - static_cast<long long>(two.digits.size()));
        long long difference = 0;
        for (at = std::max(one.place, two.place) + 1; at > last + 1 && std::llabs(difference) < 100000000000000000;) {
            at--;
            difference = difference * 10 + digit(at) - other.digit(at);
        }
        return static_cast<long double>(std::llabs(difference));
    }
};

inline long double scaled(long double factor, long long power) {
    return factor * std::pow(10.0L, static_cast<long double>(std::max(-600LL, std::min(600LL, power))));
}

struct Tolerance {
    bool is_set, in_doubles;
    double absolute, relative;

    bool allows(const Text &wanted, const Text &found) const {
        Decimal answer, output;
        if (!is_set || !answer.parse(wanted) || !output.parse(found)) return false;
        if (in_doubles) {
            const double value = std::atof(wanted.c_str()), error = std::fabs(value - std::atof(found.c_str()));
            return std::isfinite(error) && (error <= absolute || error <= relative * std::fabs(value));
        }
        long long at, size_at;
        const long double error = answer.minus(output, at), size = answer.minus(Decimal(), size_at), slack = 1 + 1e-9L;
        return scaled(error, at) <= absolute * slack || (size > 0 && scaled(error / size, at - size_at) <= relative * slack);
    }
};

inline Text without_line_ends(const Text &gap) {
    const size_t last = gap.rfind('\n');
    return last == Text::npos ? gap : Text(static_cast<size_t>(std::count(gap.begin(), gap.end(), '\n')), '\n') + gap.substr(last + 1);
}

inline Ruling by_tokens(const Settings &settings, const Text &mode, const Text &answer, const Text &output) {
    const Tolerance tolerance{settings.has("abs") || settings.has("rel"), settings.has("doubles"), settings.number("abs"), settings.number("rel")};
    const bool may_end_line = !settings.has("binary") && !answer.empty() && answer.back() != '\n';
    Reader left{answer, 0}, right{output, 0};
    for (size_t number = 1;; number++) {
        const Text wanted_gap = left.gap(), found_gap = right.gap(), wanted = left.token(), found = right.token();
        if (wanted != found && (wanted.empty() || found.empty() || !tolerance.allows(wanted, found))) {
            return plain_ruling(false, "token " + std::to_string(number) + ": expected `" + wanted.substr(0, 64) + "`, found `" + found.substr(0, 64) + "`");
        }
        const bool gaps_agree = mode == "tokens" || wanted_gap == found_gap ||
            (mode == "lines" ? wanted.empty() || without_line_ends(wanted_gap) == without_line_ends(found_gap)
                             : wanted.empty() && may_end_line && wanted_gap + "\n" == found_gap);
        if (!gaps_agree) return plain_ruling(false, "the whitespace before token " + std::to_string(number) + " differs");
        if (wanted.empty()) return plain_ruling(true, "");
    }
}

// As in Python, `inf` and `nan` are numbers, and an underscore may stand between digits.
inline bool python_float(const Text &token, double &value) {
    Text plain;
    const auto is_digit = [&](size_t at) { return at < token.size() && token[at] >= '0' && token[at] <= '9'; };
    for (size_t at = 0; at < token.size(); at++) {
        if (token[at] != '_' || !is_digit(at - 1) || !is_digit(at + 1)) plain += token[at];
    }
    char *end;
    value = std::strtod(plain.c_str(), &end);
    return end == plain.c_str() + plain.size() && plain.find_first_of("xX(") == Text::npos;
}

inline bool floats_agree(const Settings &settings, const Text &answer, const Text &output) {
    const double bound = std::pow(10.0, -settings.number("places"));
    const Text error = settings.text("error");
    const auto agree = [&](const Text &wanted, const Text &found) {
        double value, other;
        if (!python_float(wanted, value)) return wanted == found;
        if (!python_float(found, other)) return false;
        const double one = value * (1 - bound), two = value * (1 + bound);
        if (error == "relative") return other >= std::min(one, two) && other <= std::max(one, two);
        return std::fabs(other - value) <= bound || (error == "either" && std::fabs(value) >= bound && std::fabs(1 - other / value) <= bound);
    };
    const auto lines_agree = [&](const Text &wanted, const Text &found) {
        const Texts one = tokens(wanted), other = tokens(found);
        return std::equal(one.begin(), one.end(), other.begin(), other.end(), agree);
    };
    const Texts left = filled(pieces(answer, "\r\n", as_it_is)), right = filled(pieces(output, "\r\n", as_it_is));
    return std::equal(left.begin(), left.end(), right.begin(), right.end(), lines_agree);
}

inline Ruling count_lines(const Text &answer, const Text &output) {
    const auto stripped = [](const Text &line) { return without_last(line.substr(Reader{line, 0}.gap().size())); };
    const Texts left = each(filled(pieces(answer, "\r\n", as_it_is)), stripped), right = each(filled(pieces(output, "\r\n", as_it_is)), stripped);
    if (right.size() > left.size()) return plain_ruling(false, "there are too many lines");
    double same = 0;
    for (size_t at = 0; at < right.size(); at++) same += left[at] == right[at];
    return share_of(same, static_cast<double>(left.size()), "");
}

// The tokens are the same. A gap before one of them may not run out on one side first.
inline bool hustoj_gaps_agree(const Text &answer, const Text &output) {
    const auto is_blank = [](char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); };
    const auto step = [](const Text &own, size_t at, char other) {
        const size_t end = other == '\n' ? std::min(own.find_first_not_of(" \t\v\f\r", at), own.size()) : at;
        return end + (end == at || own[end] == '\n');
    };
    for (size_t left = 0, right = 0; left < answer.size() && right < output.size();) {
        const char wanted = answer[left], found = output[right];
        if (is_blank(wanted) != is_blank(found)) return false;
        left = step(answer, left, found), right = step(output, right, wanted);
    }
    return true;
}

// Two texts agree under the rule if this is the same for both.
inline Texts essence(const Text &rule, const Text &text) {
    if (rule == "cms") return pieces(without_last(text), "\n", joined_tokens);
    if (rule == "dmoj") return filled(pieces(text, "\r\n", joined_tokens));
    if (rule == "identical") return {text};
    if (rule == "rstripped") return pieces(text, "\r\n", trimmed);
    if (rule == "rstripped-filled") return each(filled(pieces(text, "\r\n", as_it_is)), trimmed);
    if (rule == "sorted-lines") return sorted(each(filled(pieces(text, "\r\n", as_it_is)), joined_tokens));
    if (rule == "sorted-tokens") return sorted(tokens(text));
    if (rule == "unordered-tokens") return sorted(filled(pieces(text, "\n", joined_tokens)));
    if (rule == "unordered-lines") return sorted(filled(pieces(text, "\n", trimmed)));
    if (rule == "characters") {
        Text all;
        for (const Text &token : tokens(in_lower_case(text))) all += token;
        std::sort(all.begin(), all.end());
        return {all};
    }
    const Text body = rule == "hydro" ? without_last(text, "\r\n") : text;
    Texts lines = pieces(body, "\n", as_it_is);
    if (lines.back().empty()) lines.pop_back();
    if (rule == "unordered-exact") return sorted(lines);
    if (!starts_with(rule, "hydro")) throw Fault("there is no comparison " + rule);
    return each(lines, [&](const Text &line) { return without_last(line, rule == "hydro" ? " \t\r" : "\r"); });
}

inline Ruling compare(const Settings &settings, Text answer, Text output) {
    const Text rule = settings.text("compare");
    const auto ruled = [](bool agree) { return plain_ruling(agree, agree ? "" : "the output differs from the answer"); };
    if (settings.has("ignore-case")) answer = in_lower_case(answer), output = in_lower_case(output);
    if (settings.has("unordered")) {
        const auto is_ended = [](const Text &text) { return !text.empty() && text.back() == '\n'; };
        const bool ends_agree = rule != "exact" || is_ended(answer) == is_ended(output) || (!is_ended(answer) && !settings.has("binary"));
        return ruled(ends_agree && essence("unordered-" + rule, answer) == essence("unordered-" + rule, output));
    }
    if (rule == "tokens" || rule == "lines" || rule == "exact") return by_tokens(settings, rule, answer, output);
    if (rule == "floats") return ruled(floats_agree(settings, answer, output));
    if (rule == "line-count") return count_lines(answer, output);
    if (rule != "hustoj") return ruled(essence(rule, answer) == essence(rule, output));
    return ruled(by_tokens(settings, "lines", answer, output).is_accepted || (tokens(answer) == tokens(output) && hustoj_gaps_agree(answer, output)));
}
