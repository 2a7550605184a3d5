#include "reading.h"

int main(void) {
    static int up[200001];
    int n = number(1, 200000, '\n');
    for (int i = 1; i <= n; i++) up[i] = i;
    for (int i = 1; i < n; i++) {
        int a = number(1, n, ' '), b = number(1, n, ' ');
        number(1, 1000000000, '\n');
        while (up[a] != a) a = up[a] = up[up[a]];
        while (up[b] != b) b = up[b] = up[up[b]];
        require(a != b);
        up[a] = b;
    }
    end();
}
