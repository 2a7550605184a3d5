// Settings, files and processes.
#pragma once

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

using Text = std::string;
using Texts = std::vector<Text>;

// A fault of the jury's, which must never become a verdict.
using Fault = std::runtime_error;

// Words such as `key=value` or `key`. A key may come several times.
class Settings {
    std::map<Text, Texts> values;

public:
    void add(const Text &word) {
        const size_t sign = word.find('=');
        values[word.substr(0, sign)].push_back(sign == Text::npos ? "" : word.substr(sign + 1));
    }
    bool has(const Text &key) const { return values.count(key) > 0; }
    Texts all(const Text &key) const { return has(key) ? values.at(key) : Texts(); }
    Text text(const Text &key) const { return has(key) ? values.at(key).back() : ""; }
    double number(const Text &key) const { return std::atof(text(key).c_str()); }
};

inline bool starts_with(const Text &text, const Text &start) { return text.compare(0, start.size(), start) == 0; }

inline bool exists(const Text &path) { return access(path.c_str(), F_OK) == 0; }

inline int open_file(const Text &path, int flags) {
    const int file = open(path.c_str(), flags | O_CLOEXEC, 0644);
    if (file < 0) throw Fault("cannot open " + path);
    return file;
}

inline int create_file(const Text &path) { return open_file(path, O_WRONLY | O_CREAT | O_TRUNC); }

inline bool write_all(int file, const char *bytes, size_t count) {
    for (ssize_t written = 0; count > 0; bytes += written, count -= static_cast<size_t>(written)) {
        if ((written = write(file, bytes, count)) < 0) return false;
    }
    return true;
}

// Until either side is closed.
inline void relay(int from, int to) {
    static char buffer[1 << 16];
    for (ssize_t count; (count = read(from, buffer, sizeof buffer)) > 0;) {
        if (!write_all(to, buffer, static_cast<size_t>(count))) return;
    }
}

inline Text read_all(int file) {
    static char buffer[1 << 16];
    Text text;
    for (ssize_t count; (count = read(file, buffer, sizeof buffer)) != 0;) {
        if (count < 0) throw Fault("cannot read a file");
        text.append(buffer, static_cast<size_t>(count));
    }
    return text;
}

// A file that is absent is empty.
inline Text read_file(const Text &path) {
    if (!exists(path)) return "";
    const int file = open_file(path, O_RDONLY);
    Text text = read_all(file);
    close(file);
    return text;
}

inline void write_file(const Text &path, const Text &text) {
    const int file = create_file(path);
    if (!write_all(file, text.data(), text.size()) || close(file) != 0) throw Fault("cannot write " + path);
}

inline Text absolute(const Text &path) {
    char folder[4096];
    if (!getcwd(folder, sizeof folder)) throw Fault("cannot tell the current folder");
    return starts_with(path, "/") ? path : folder + ("/" + path);
}

// In place of whatever has that name.
inline void link_to(const Text &target, const Text &name) {
    unlink(name.c_str());
    if (symlink(target.c_str(), name.c_str()) != 0) throw Fault("cannot link to " + target);
}

// The current folder for as long as it lives.
class Scratch {
    Text path;

public:
    explicit Scratch(const Text &parent) : path(absolute(parent) + "/adapter.XXXXXX") {
        if (!mkdtemp(&path[0]) || chdir(path.c_str()) != 0) throw Fault("cannot make a folder in " + parent);
    }
    Scratch(const Scratch &) = delete;
    Scratch &operator=(const Scratch &) = delete;
    ~Scratch() {
        const auto remove_one = [](const char *name, const struct stat *, int, FTW *) { return remove(name); };
        nftw(path.c_str(), remove_one, 16, FTW_DEPTH | FTW_PHYS);
    }
};

// Gives the exit code. Its stderr goes to the file `stderr`.
inline int run(const Texts &words, int input, int output) {
    const int errors = create_file("stderr");
    std::vector<char *> pointers(words.size() + 1);
    for (size_t at = 0; at < words.size(); at++) pointers[at] = const_cast<char *>(words[at].c_str());
    const pid_t child = fork();
    if (child == 0) {
        dup2(input, 0), dup2(output, 1), dup2(errors, 2);
        execvp(pointers[0], pointers.data());
        std::perror(pointers[0]);
        std::abort();
    }
    close(errors);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) throw Fault("cannot start " + words[0]);
    if (!WIFEXITED(status)) throw Fault(words[0] + " died of a signal: " + read_file("stderr").substr(0, 2000));
    return WEXITSTATUS(status);
}
