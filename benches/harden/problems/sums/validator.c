#include "reading.h"

int main(void) {
    int n = number(1, 200000, ' '), q = number(1, 200000, '\n');
    numbers(n, 0, 1000000000);
    while (q--) {
        int kind = number(1, 2, ' '), at = number(1, n, ' ');
        kind == 1 ? number(0, 1000000000, '\n') : number(at, n, '\n');
    }
    end();
}
