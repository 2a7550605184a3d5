import java.io.*;

public class Reference {
    static StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));
    static long[] tree;

    static int next() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    static void add(int at, long amount) {
        for (; at < tree.length; at += at & -at) tree[at] += amount;
    }

    static long sum(int at) {
        long total = 0;
        for (; at > 0; at -= at & -at) total += tree[at];
        return total;
    }

    public static void main(String[] args) throws IOException {
        int n = next(), q = next();
        tree = new long[n + 1];
        int[] items = new int[n + 1];
        for (int i = 1; i <= n; i++) {
            items[i] = next();
            add(i, items[i]);
        }
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < q; i++) {
            int kind = next(), a = next(), b = next();
            if (kind == 1) {
                add(a, b - items[a]);
                items[a] = b;
            } else {
                out.append(sum(b) - sum(a - 1)).append("\n");
            }
        }
        System.out.print(out);
    }
}
