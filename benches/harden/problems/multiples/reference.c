#include <stdio.h>

long long gcd(long long a, long long b) { return b == 0 ? a : gcd(b, a % b); }

long long within(long long l, long long r, long long d) {
    if (l == 0) return r / d + 1;
    return r / d - (l - 1) / d;
}

int main(void) {
    long long l, r, a, b;
    scanf("%lld %lld %lld %lld", &l, &r, &a, &b);
    long long both = a / gcd(a, b) * b;
    printf("%lld\n", within(l, r, a) + within(l, r, b) - within(l, r, both));
}
