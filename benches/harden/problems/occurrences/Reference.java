import java.io.*;

public class Reference {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String text = in.readLine(), word = in.readLine();
        char[] s = (word + "#" + text).toCharArray();
        int[] border = new int[s.length];
        int count = 0;
        for (int i = 1; i < s.length; i++) {
            int k = border[i - 1];
            while (k > 0 && s[i] != s[k]) k = border[k - 1];
            if (s[i] == s[k]) k++;
            border[i] = k;
            if (k == word.length()) count++;
        }
        System.out.println(count);
    }
}
