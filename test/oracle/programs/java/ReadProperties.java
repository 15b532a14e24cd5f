import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Takes a properties file a line, in Base64, and prints each as a line of JSON. */
public class ReadProperties {
  static String quoted(Object text) {
    StringBuilder out = new StringBuilder("\"");
    for (char c : text.toString().toCharArray()) out.append(String.format("\\u%04x", (int) c));
    return out + "\"";
  }

  public static void main(String[] arguments) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      Properties properties = new Properties();
      properties.load(new StringReader(new String(Base64.getDecoder().decode(line), StandardCharsets.UTF_8)));
      StringJoiner object = new StringJoiner(",", "{", "}");
      properties.forEach((key, value) -> object.add(quoted(key) + ":" + quoted(value)));
      System.out.println(object);
    }
  }
}
