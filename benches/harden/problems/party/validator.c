#include "reading.h"

int main(void) {
    int n = number(2, 200000, '\n');
    for (int i = 2; i <= n; i++) number(1, i - 1, i < n ? ' ' : '\n');
    numbers(n, -1000000, 1000000);
    end();
}
