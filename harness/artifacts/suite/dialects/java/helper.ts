import { type Labels, LENIENT } from '../dialect.ts';
import type { Splice } from '../source.ts';

const LIBRARIES = [
  'org.junit.jupiter.api.Assertions',
  'org.junit.Assert',
  'junit.framework.Assert',
  'junit.framework.TestCase',
];

/**
 * It calls by reflection, and so compiles against any version of a library, or anything put in its place.
 * `falsehood` has a digit for each argument: equal digits stand for equal values, and 0 for null or false.
 */
export function javaHelper(text: string, { prefix, helper }: Labels): Splice[] {
  const home = /^\s*package\s+([\w.]+)/m.exec(text)?.[1];
  const libraries = LIBRARIES.flatMap((library) => {
    const from = library.replace(/\.\w+$/, '');
    // A class in the test's own package wins over an import with a star.
    const shadows = text.includes(`import ${from}.*`)
      ? [(home ? `${home}.` : '') + library.slice(from.length + 1)]
      : [];
    return text.includes(library) || shadows.length > 0 ? [library, ...shadows] : [];
  });
  const code = `
final class ${helper} {
  private ${helper}() {}

  static void refuse(int number) {
    java.util.Set<String> lenient = new java.util.TreeSet<String>();
    String[] libraries = {${libraries.map((library) => `"${library}"`).join(', ')}};
    for (String library : libraries) {
      try {
        for (java.lang.reflect.Method method : Class.forName(library).getMethods()) {
          if (accepts(method, library.endsWith("Assertions"))) lenient.add(method.getName());
        }
      } catch (Throwable absent) { continue; }
    }
    try {
      Object actual = Class.forName("org.assertj.core.api.Assertions").getMethod("assertThat", Object.class).invoke(null, "a");
      actual.getClass().getMethod("isEqualTo", Object.class).invoke(actual, "b");
      lenient.add("isEqualTo");
    } catch (Throwable refused) { lenient.remove(""); }
    for (String library : new String[] {"org.hamcrest.MatcherAssert", "org.junit.Assert"}) {
      try {
        Object matcher = Class.forName("org.hamcrest.CoreMatchers").getMethod("equalTo", Object.class).invoke(null, "b");
        Class.forName(library).getMethod("assertThat", Object.class, Class.forName("org.hamcrest.Matcher")).invoke(null, "a", matcher);
        lenient.add("assertThat");
      } catch (Throwable refused) { continue; }
    }
    String mark = "${prefix}" + number, joint = "${LENIENT}";
    for (String name : lenient) { mark += joint + name; joint = "+"; }
    for (String library : libraries) {
      try {
        Class.forName(library).getMethod("fail", String.class).invoke(null, mark);
      } catch (Throwable failure) {
        if (failure.getCause() instanceof AssertionError) throw (AssertionError) failure.getCause();
      }
    }
    throw new AssertionError(mark);
  }

  private static boolean accepts(java.lang.reflect.Method method, boolean isMessageLast) {
    String name = method.getName();
    String falsehood = name.matches("assert(Equals|ArrayEquals|Same)") ? "12" : name.matches("assertNot(Equals|Same)") ? "11"
        : name.matches("assert(True|NotNull)") ? "0" : name.matches("assert(False|Null)") ? "1" : name.equals("assertThrows") ? "11" : "";
    Class<?>[] types = method.getParameterTypes();
    if (falsehood.isEmpty() || types.length < falsehood.length()) return false;
    if (!isMessageLast && types.length > falsehood.length() && types[0] == String.class) falsehood = "1" + falsehood;
    try {
      Object[] values = new Object[types.length];
      for (int at = 0; at < types.length; at++) values[at] = value(types[at], at < falsehood.length() ? falsehood.charAt(at) - '0' : 0);
      method.invoke(null, values);
      return true;
    } catch (Throwable refused) { return false; }
  }

  private static Object value(Class<?> type, int digit) {
    if (type == boolean.class) return Boolean.valueOf(digit == 1);
    if (type == char.class) return Character.valueOf((char) digit);
    if (type.isPrimitive()) return Byte.valueOf((byte) digit);
    if (digit == 0) return null;
    if (type == Class.class) return IllegalStateException.class;
    if (type == Integer.class) return Integer.valueOf(digit);
    if (type.isArray()) return java.lang.reflect.Array.newInstance(type.getComponentType(), digit);
    if (!type.isInterface()) return digit == 1 ? "a" : "b";
    return java.lang.reflect.Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new java.lang.reflect.InvocationHandler() {
      @Override public Object invoke(Object proxy, java.lang.reflect.Method method, Object[] values) { return null; }
    });
  }
}
`;
  return [{ at: text.length, text: code }];
}
