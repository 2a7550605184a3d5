#include "reading.h"

int main(void) {
    int n = number(2, 100000, ' ');
    for (int m = number(0, 200000, '\n'); m--;) {
        int a = number(1, n, ' ');
        require(number(1, n, ' ') != a);
        number(1, 1000000000, '\n');
    }
    end();
}
