/* Goes before each hidden.c. FAULT 0 is a right solution; ROLE is `solve`, or `witness` to print an input that shows the fault. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef long long ll;
#define FOR(i, n) for (int i = 0; i < (n); i++)
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static ll next(void) { ll value = 0; return scanf("%lld", &value) == 1 ? value : 0; }
static int by_value(const void *a, const void *b) { return (*(ll *) a > *(ll *) b) - (*(ll *) a < *(ll *) b); }
static void repeat(const char *text, int times) { FOR(i, times) fputs(text, stdout); }
static void row(ll first, ll step, int count) { FOR(i, count) printf("%lld%c", first + i * step, i + 1 < count ? ' ' : '\n'); }

static void solve(void), witness(void);
int main(void) { ROLE(); }
