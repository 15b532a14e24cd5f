import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

/** Gives each text's tree as a hash, without its parentheses. After a first `?`, it lists the calls and operations too. */
public class Expressions {
  static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
  static final JavaFileManager FILES = COMPILER.getStandardFileManager(null, null, null);
  static final List<String> OPTIONS = List.of("-proc:none", "-XDallowStringFolding=false");

  public static void main(String[] arguments) throws Exception {
    String[] texts = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\0", -1);
    for (int i = 0; i < texts.length - 1; i++) System.out.println(describe(texts[i]));
  }

  static String describe(String given) throws Exception {
    JavaFileObject file = new SimpleJavaFileObject(URI.create("string:///A.java"), JavaFileObject.Kind.SOURCE) {
      @Override public CharSequence getCharContent(boolean lenient) { return " " + given.substring(1); }
    };
    DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
    JavacTask task = (JavacTask) COMPILER.getTask(null, FILES, problems, OPTIONS, null, List.of(file));
    CompilationUnitTree unit = task.parse().iterator().next();
    if (problems.getDiagnostics().stream().anyMatch(one -> one.getKind() == Diagnostic.Kind.ERROR)) return null;
    SourcePositions positions = Trees.instance(task).getSourcePositions();
    StringBuilder shape = new StringBuilder();
    List<String> sites = new ArrayList<>();
    Deque<Tree> above = new ArrayDeque<>();
    new TreeScanner<Void, Void>() {
      String span(Tree tree, String more) {
        long from = positions.getStartPosition(unit, tree);
        return "{\"from\":" + from + ",\"to\":" + positions.getEndPosition(unit, tree) + more + "}";
      }

      void list(Tree tree) {
        if (tree instanceof BinaryTree binary) sites.add(span(tree, ",\"left\":" + span(binary.getLeftOperand(), "")));
        if (!(tree instanceof MethodInvocationTree call) || !call.getTypeArguments().isEmpty()) return;
        String more = ",\"callee\":" + span(call.getMethodSelect(), "");
        more += ",\"arguments\":" + call.getArguments().stream().map(one -> span(one, "")).toList();
        if (call.getMethodSelect() instanceof MemberSelectTree member)
          more += ",\"receiver\":" + span(member.getExpression(), "");
        Iterator<Tree> holders = above.iterator();
        if (holders.next() instanceof ExpressionStatementTree statement) {
          Tree holder = holders.next();
          boolean listed = holder instanceof BlockTree || holder instanceof CaseTree
            || (holder instanceof ForLoopTree loop && loop.getStatement() != statement);
          more += ",\"statement\":" + span(statement, listed ? "" : ",\"filler\":\"{}\"");
        }
        sites.add(span(tree, more));
      }

      @Override public Void scan(Tree tree, Void unused) {
        if (tree == null) return null;
        if (tree instanceof ParenthesizedTree group) return scan(group.getExpression(), unused);
        if (given.charAt(0) == '?') list(tree);
        shape.append('(').append(tree.getKind());
        if (tree instanceof IdentifierTree || tree instanceof LiteralTree) shape.append(tree);
        if (tree instanceof MemberSelectTree member) shape.append(member.getIdentifier());
        above.push(tree);
        super.scan(tree, unused);
        above.pop();
        shape.append(')');
        return null;
      }
    }.scan(unit, null);
    UUID hash = UUID.nameUUIDFromBytes(shape.toString().getBytes(StandardCharsets.UTF_8));
    return "{\"shape\":\"" + hash + "\",\"sites\":" + sites + "}";
  }
}
