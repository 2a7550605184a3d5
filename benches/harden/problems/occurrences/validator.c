#include "reading.h"

int main(void) {
    static char s[500001];
    word(s, 1, word(s, 1, 500000, "abcdefghijklmnopqrstuvwxyz"), "abcdefghijklmnopqrstuvwxyz");
    end();
}
