import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.PrintStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

/** Lists the identifiers of each text, by javac's parser. */
public class Identifiers {
  static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
  static final JavaFileManager FILES = COMPILER.getStandardFileManager(null, null, null);
  static final Set<String> KEYWORDS = Set.of("this", "super", "class", "*", "", "<init>");

  public static void main(String[] arguments) throws Exception {
    String[] texts = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\0", -1);
    PrintStream output = new PrintStream(System.out, false, StandardCharsets.UTF_8);
    for (int i = 0; i < texts.length - 1; i++) output.println(identifiers(texts[i]));
    output.flush();
  }

  static List<String> identifiers(String text) throws Exception {
    JavaFileObject file = new SimpleJavaFileObject(URI.create("string:///A.java"), JavaFileObject.Kind.SOURCE) {
      @Override public CharSequence getCharContent(boolean lenient) { return text; }
    };
    DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
    JavacTask task = (JavacTask) COMPILER.getTask(null, FILES, problems, List.of("-proc:none"), null, List.of(file));
    CompilationUnitTree unit = task.parse().iterator().next();
    if (problems.getDiagnostics().stream().anyMatch(one -> one.getKind() == Diagnostic.Kind.ERROR)) return null;
    SourcePositions positions = Trees.instance(task).getSourcePositions();
    List<String> names = new ArrayList<>();
    // `A a, b` gives both variables one node for their type.
    Set<Tree> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    new TreeScanner<Void, String>() {
      @Override public Void scan(Tree node, String owner) {
        if (node == null || !seen.add(node)) return null;
        String name = String.valueOf(nameOf(node, owner));
        // An enum's constant is given a type that the text does not hold, and that has no end.
        boolean written = positions.getEndPosition(unit, node) >= 0 || !(node instanceof IdentifierTree);
        if (written && !KEYWORDS.contains(name)) names.add('"' + name + '"');
        return super.scan(node, node instanceof ClassTree type ? type.getSimpleName().toString() : owner);
      }

      CharSequence nameOf(Tree node, String owner) {
        if (node instanceof IdentifierTree one) return one.getName();
        if (node instanceof MemberSelectTree one) return one.getIdentifier();
        if (node instanceof MemberReferenceTree one) return one.getName();
        if (node instanceof VariableTree one) return one.getName();
        if (node instanceof MethodTree one) return one.getReturnType() == null ? owner : one.getName();
        if (node instanceof TypeParameterTree one) return one.getName();
        if (node instanceof LabeledStatementTree one) return one.getLabel();
        if (node instanceof BreakTree one && one.getLabel() != null) return one.getLabel();
        if (node instanceof ContinueTree one && one.getLabel() != null) return one.getLabel();
        return node instanceof ClassTree one ? one.getSimpleName() : "";
      }
    }.scan(unit, "");
    return names;
  }
}
