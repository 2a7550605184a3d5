/* For the validators: strict reading, with one blank or line break after each token. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int holds) { if (!holds) exit(1); }

static long long number(long long low, long long high, int after) {
    int c = getchar(), sign = c == '-' ? -1 : 1, digits = 0;
    __int128 value = 0;
    if (sign < 0) c = getchar();
    for (; c >= '0' && c <= '9' && digits < 20; c = getchar(), digits++) {
        require(!digits || value);
        value = value * 10 + c - '0';
    }
    require(digits && c == after && (sign > 0 || value) && low <= sign * value && sign * value <= high);
    return sign * value;
}

static void numbers(int count, long long low, long long high) {
    for (int i = 1; i <= count; i++) number(low, high, i < count ? ' ' : '\n');
}

static int word(char *into, int shortest, int longest, const char *letters) {
    int length = 0;
    for (int c; (c = getchar()) != '\n'; into[length++] = c) require(c > 0 && strchr(letters, c) && length < longest);
    require(length >= shortest);
    into[length] = 0;
    return length;
}

static void end(void) { require(getchar() == EOF); }
