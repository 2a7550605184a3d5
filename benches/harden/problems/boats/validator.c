#include "reading.h"

int main(void) {
    int total = 0;
    for (int cases = number(1, 10000, '\n'); cases--;) {
        int n = number(1, 200000, ' ');
        require((total += n) <= 200000);
        numbers(n, 1, number(1, 2000000000, '\n'));
    }
    end();
}
