import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.PrintStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

/** Lists the declarations of each text, by javac's parser. */
public class Declarations {
  static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
  static final JavaFileManager FILES = COMPILER.getStandardFileManager(null, null, null);

  public static void main(String[] arguments) throws Exception {
    String[] texts = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\0", -1);
    PrintStream output = new PrintStream(System.out, false, StandardCharsets.UTF_8);
    for (int i = 0; i < texts.length - 1; i++) output.println(declarations(texts[i]));
    output.flush();
  }

  static List<String> declarations(String text) throws Exception {
    JavaFileObject file = new SimpleJavaFileObject(URI.create("string:///A.java"), JavaFileObject.Kind.SOURCE) {
      @Override public CharSequence getCharContent(boolean lenient) { return text; }
    };
    DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
    JavacTask task = (JavacTask) COMPILER.getTask(null, FILES, problems, List.of("-proc:none"), null, List.of(file));
    CompilationUnitTree unit = task.parse().iterator().next();
    if (problems.getDiagnostics().stream().anyMatch(one -> one.getKind() == Diagnostic.Kind.ERROR)) return null;
    Trees trees = Trees.instance(task);
    SourcePositions positions = trees.getSourcePositions();
    List<String> found = new ArrayList<>();
    new TreePathScanner<Void, Void>() {
      void add(CharSequence name, Tree tree) {
        long from = positions.getStartPosition(unit, tree);
        long to = positions.getEndPosition(unit, tree);
        String doc = Objects.requireNonNullElse(trees.getDocComment(getCurrentPath()), "");
        if (name.length() > 0 && to > from)
          found.add(String.format("{\"name\":%s,\"from\":%d,\"to\":%d,\"doc\":%s}", quote(name), from, to, quote(doc)));
      }

      @Override public Void visitClass(ClassTree tree, Void unused) {
        // The body of an enum constant has the constant's name.
        if (!(getCurrentPath().getParentPath().getLeaf() instanceof NewClassTree)) add(tree.getSimpleName(), tree);
        return super.visitClass(tree, unused);
      }

      @Override public Void visitMethod(MethodTree tree, Void unused) {
        ClassTree owner = (ClassTree) getCurrentPath().getParentPath().getLeaf();
        add(tree.getReturnType() == null ? owner.getSimpleName() : tree.getName(), tree);
        return super.visitMethod(tree, unused);
      }

      @Override public Void visitVariable(VariableTree tree, Void unused) {
        // In `int a, b;` both start at `int`, and neither has a text of its own.
        long from = positions.getStartPosition(unit, tree);
        if (getCurrentPath().getParentPath().getLeaf() instanceof ClassTree owner
            && owner.getMembers().stream().filter(one -> positions.getStartPosition(unit, one) == from).count() == 1)
          add(tree.getName(), tree);
        return super.visitVariable(tree, unused);
      }
    }.scan(unit, null);
    return found;
  }

  static String quote(CharSequence text) {
    StringBuilder quoted = new StringBuilder("\"");
    text.chars().forEach(unit -> {
      if (unit < ' ' || unit > '~' || unit == '"' || unit == '\\') quoted.append("\\u").append(HexFormat.of().toHexDigits((char) unit));
      else quoted.append((char) unit);
    });
    return quoted.append('"').toString();
  }
}
