// Decides as testlib's stock checker of the name CHECKER does. Arguments: input, output, answer.
#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace {

using Words = std::vector<std::string>;
const std::string name = CHECKER;

bool is_among(const std::string &names) {
    return (" " + names + " ").find(" " + name + " ") != std::string::npos;
}

[[noreturn]] void quit(int code, const std::string &message) {
    const char *opening = code == 0 ? "ok" : code == 3 ? "FAIL" : "wrong answer";
    std::fprintf(stderr, "%s %s\n", opening, message.c_str());
    std::exit(code);
}

std::string quoted(const std::string &word) { return "`" + word.substr(0, 64) + "`"; }

std::string read(const char *path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) quit(3, std::string("cannot open ") + path);
    std::ostringstream text;
    text << file.rdbuf();
    return text.str().substr(text.str().compare(0, 3, "\xEF\xBB\xBF") == 0 ? 3 : 0);
}

Words tokens(const std::string &text) {
    Words found;
    for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string::npos;) {
        found.push_back(text.substr(at, text.find_first_of(" \t\r\n", at) - at));
        at += found.back().size();
    }
    return found;
}

Words lines(const std::string &text) {
    Words found;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line); found.push_back(line)) {
        if (!line.empty() && line.back() == '\r') line.pop_back();
    }
    return found;
}

bool is_integer(const std::string &word) {
    const size_t start = word[0] == '-';
    if (start == word.size() || word.find_first_not_of("0123456789", start) != std::string::npos) return false;
    if (word[start] == '0') return word == "0";
    errno = 0;
    const long long value = std::strtoll(word.c_str(), nullptr, 10);
    return name == "hcmp" || (errno == 0 && (name != "icmp" || value == static_cast<int>(value)));
}

bool is_real(const std::string &word) {
    char *end;
    const double value = std::strtod(word.c_str(), &end);
    return word.find_first_not_of("0123456789.eE+-") == std::string::npos && !*end && std::fabs(value) < 1e300;
}

// Checks the form of each token, and ends with `code` at one that is wrong.
Words values(const std::string &text, int code) {
    Words found = tokens(text);
    int cases = 0;
    for (size_t at = 0; at < found.size(); at++) {
        std::string &word = found[at];
        bool is_right = true;
        if (name.compare(0, 4, "case") == 0 && (at == 0 || word == "Case")) {
            is_right = word == "Case" && ++at < found.size() && found[at] == std::to_string(++cases) + ":";
        } else if (is_among("yesno nyesno")) {
            for (char &letter : word) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
            is_right = word == "YES" || word == "NO";
        } else if (is_among("icmp hcmp ncmp uncmp caseicmp casencmp")) {
            is_right = is_integer(word);
        } else if (name != "casewcmp") {
            is_right = is_real(word);
        }
        if (!is_right) quit(code, quoted(word) + " has the wrong form for " + name);
        // These read one value of the answer, and no further.
        if (code == 3 && is_among("acmp dcmp icmp rcmp yesno")) found.resize(1);
    }
    if (found.empty() && is_among("acmp dcmp hcmp icmp rcmp yesno")) quit(code, "there is no value");
    if (name == "uncmp") std::sort(found.begin(), found.end());
    return found;
}

bool agree(const std::string &wanted, const std::string &found) {
    if (name == "lcmp") return tokens(wanted) == tokens(found);
    if (!is_among("acmp dcmp rcmp rcmp4 rcmp6 rcmp9 rncmp")) return wanted == found;
    const double answer = std::atof(wanted.c_str()), output = std::atof(found.c_str());
    const double bound = 1e-15 + (is_among("acmp rcmp") ? 1.5e-6 : name == "rncmp" ? 1.5e-5
                                  : name == "rcmp4"     ? 1e-4   : name == "rcmp9" ? 1e-9 : 1e-6);
    const double one = answer * (1 - bound), other = answer * (1 + bound);
    return std::fabs(answer - output) <= bound ||
           (!is_among("acmp rcmp rncmp") && output >= std::min(one, other) && output <= std::max(one, other));
}

}  // namespace

int main(int count, char **arguments) {
    if (count < 4) quit(3, "it needs the input, the output and the answer");
    const std::string output = read(arguments[2]), answer = read(arguments[3]);
    const bool by_lines = is_among("fcmp lcmp");
    const Words wanted = by_lines ? lines(answer) : values(answer, 3);
    const Words found = by_lines ? lines(output) : values(output, 1);
    for (size_t at = 0; at < std::max(wanted.size(), found.size()); at++) {
        const std::string place = (by_lines ? "line " : "token ") + std::to_string(at + 1) + ": ";
        if (at >= wanted.size()) {
            if (!tokens(found[at]).empty()) quit(1, place + "extra output, found " + quoted(found[at]));
        } else if (at >= found.size()) {
            quit(1, place + "missing output, expected " + quoted(wanted[at]));
        } else if (!agree(wanted[at], found[at])) {
            quit(1, place + "expected " + quoted(wanted[at]) + ", found " + quoted(found[at]));
        }
    }
    quit(0, "the output is right");
}
