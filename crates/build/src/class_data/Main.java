import java.io.*;
import java.math.*;
import java.text.DecimalFormat;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Uses what contest programs commonly do. The archives hold what compiling and running it loads. */
public class Main {
    enum Colour { RED, BLACK }

    interface Weighted { long weight(); }

    static class Edge implements Comparable<Edge>, Weighted {
        final int to;

        Edge(int to) { this.to = to; }

        public long weight() { return to * 2L; }

        @Override
        public int compareTo(Edge other) { return Integer.compare(to, other.to); }
    }

    static final PrintWriter OUT = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));

    public static void main(String[] arguments) throws Exception {
        read();
        collect();
        stream();
        calculate(arguments.length + 3);
        Thread thread = new Thread(null, new Runnable() {
            public void run() { write(1, 2L, 0.5, 'c', "text"); }
        }, "deep", 1 << 20);
        thread.start();
        thread.join();
        OUT.close();
    }

    static void read() throws IOException {
        Scanner input = new Scanner(System.in);
        while (input.hasNext()) OUT.println(input.next());
        try (Scanner text = new Scanner("1 2 3.5 4 word\nline\n")) {
            OUT.println(text.nextInt() + text.nextLong() + text.nextDouble());
            OUT.println(text.nextBigInteger() + text.next() + text.nextLine() + text.hasNextInt());
        }
        InputStream bytes = new DataInputStream(new ByteArrayInputStream("1 2\n3 4.5\n6".getBytes()));
        BufferedReader reader = new BufferedReader(new InputStreamReader(bytes));
        StringTokenizer words = new StringTokenizer(reader.readLine());
        OUT.println(Integer.parseInt(words.nextToken()) + Long.parseLong(words.nextToken()));
        OUT.println(Double.parseDouble(reader.readLine().trim().split("\\s+")[1]));
        OUT.println(new StreamTokenizer(reader).nextToken());
        OUT.println("a-b".replaceAll("[^a-z]", "").toUpperCase().matches("(A|B)*.?\\d{0,2}$"));
    }

    static void collect() {
        List<Edge> edges = new ArrayList<>(Arrays.asList(new Edge(2), new Edge(1)));
        Collections.sort(edges);
        edges.sort((a, b) -> b.to - a.to);
        edges.sort(Comparator.comparingInt((Edge it) -> it.to).thenComparing(Edge::weight).reversed());
        edges.sort(Comparator.comparingLong(Edge::weight));
        Collections.shuffle(edges, new Random(1));
        Queue<Edge> queue = new PriorityQueue<>(Collections.reverseOrder());
        queue.addAll(edges);
        while (!queue.isEmpty()) OUT.println(queue.poll().to);
        List<Map<String, Integer>> maps = Arrays.asList(new HashMap<>(), new TreeMap<>(), new LinkedHashMap<>());
        for (Map<String, Integer> map : maps) {
            map.merge("a", 1, Integer::sum);
            map.computeIfAbsent("b", key -> key.length());
            for (Map.Entry<String, Integer> entry : map.entrySet()) OUT.println(entry.getValue());
            map.forEach((key, value) -> OUT.println(map.keySet() + key + map.values()));
        }
        List<Collection<Long>> all = Arrays.asList(
            new HashSet<>(), new TreeSet<>(), new LinkedHashSet<>(), new ArrayDeque<>(), new LinkedList<>(), new Stack<>());
        for (Collection<Long> each : all) {
            each.add(1L);
            OUT.println(each);
        }
        int[][] grid = {{2, 1}, new int[2]};
        Arrays.fill(grid[1], -1);
        Arrays.sort(grid[0]);
        Arrays.sort(grid, (a, b) -> a[0] - b[0]);
        OUT.println(Arrays.deepToString(grid) + new BitSet(8) + Objects.hash(1, 'a', true));
    }

    static void stream() {
        int[] numbers = Arrays.stream("3 1 2".split(" ")).mapToInt(Integer::parseInt).toArray();
        List<Integer> list = IntStream.of(numbers).boxed().sorted().collect(Collectors.toList());
        IntPredicate isOdd = it -> it % 2 == 1;
        OUT.println(IntStream.range(0, 3).filter(isOdd).map(it -> numbers[it]).sum());
        OUT.println(Stream.of("1").mapToLong(Long::parseLong).max().getAsLong());
        OUT.println(list.stream().mapToDouble(it -> it).average().orElse(0));
        OUT.println(list.stream().distinct().map(String::valueOf).collect(Collectors.joining(" ")));
        OUT.println(list.stream().collect(Collectors.groupingBy(it -> it % 2, Collectors.counting())));
        OUT.println(list.stream().filter(it -> it > 1).reduce(0, Integer::sum));
        OUT.println("ab".chars().anyMatch(Character::isDigit));
        list.forEach(OUT::println);
    }

    static void calculate(int n) {
        OUT.println(BigInteger.valueOf(n).pow(99).modPow(BigInteger.TEN, new BigInteger("1000000007")));
        OUT.println(new BigDecimal("1.5").divide(BigDecimal.valueOf(n), 9, RoundingMode.HALF_UP));
        long sum = 0;
        for (int i = 0; i < n; i++) sum += i > 1 && sum < 9 ? Math.max(i, 1 << i) : (long) Math.sqrt(i);
        switch (Colour.values()[n % 2]) {
            case RED: sum--; break;
            default: sum *= 2;
        }
        try {
            OUT.println(Integer.parseInt("x"));
        } catch (NumberFormatException error) {
            OUT.println(sum);
        }
    }

    static void write(int i, long l, double d, char c, String s) {
        System.out.printf("%d %5s %.6f %c %02d%n", l, s, d, c, i);
        System.out.println(String.format(Locale.US, "%.2f", d));
        System.out.println(new DecimalFormat("0.00").format(d));
        System.out.println(new StringBuilder().append(i).append(d).reverse());
        String[] joined = {
            i + " ", l + " ", d + " ", c + " ", s + " ", " " + i, " " + l, " " + s, s + s, s + c, s + i,
            i + " " + i, l + " " + l, d + " " + d, s + " " + s, s + " " + i, i + " " + s,
            i + " " + i + " " + i, "Case #" + i + ": " + i, "Case #" + i + ": " + l, "Case #" + i + ": " + s,
        };
        System.out.println(String.join("\n", joined));
    }
}
