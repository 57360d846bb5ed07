// Arithmetic as pyFAI's goniometer files have it. It is parsed and then worked out here, and never run as code.
import { parseExpressionAt, type AnyNode } from 'acorn';
import { faultIn, quoted } from '../faults.ts';

export type Formula = (variables: ReadonlyMap<string, number>) => number;

const operators: Partial<Record<string, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '**': (a, b) => a ** b,
};

const functions = new Map<string, (...values: number[]) => number>([
  ...(['sin', 'cos', 'tan', 'sinh', 'cosh', 'tanh', 'sqrt', 'exp', 'log', 'log10', 'abs'] as const).map(
    (name): [string, (value: number) => number] => [name, (value) => Math[name](value)],
  ),
  ...Object.entries({ arcsin: Math.asin, arccos: Math.acos, arctan: Math.atan, arctan2: Math.atan2 }),
]);

const longestText = 200_000;

/** `names` are those that it may use. */
export function formulaOf(text: string, names: ReadonlySet<string>, what: string, file: string): Formula {
  const refuse = (cause: string): Error => faultIn(file, `its ${what} ${cause}`);
  const compile = (node: AnyNode): Formula => {
    const operator = node.type === 'BinaryExpression' ? operators[node.operator] : undefined;
    const called =
      node.type === 'CallExpression' && node.callee.type === 'Identifier' && functions.get(node.callee.name);
    if (node.type === 'ParenthesizedExpression') return compile(node.expression);
    if (node.type === 'Literal' && typeof node.value === 'number') return () => Number(node.value);
    if (node.type === 'Identifier' && names.has(node.name)) return (variables) => variables.get(node.name) ?? NaN;
    if (node.type === 'UnaryExpression' && ['-', '+'].includes(node.operator)) {
      const [sign, operand] = [node.operator === '-' ? -1 : 1, compile(node.argument)];
      return (variables) => sign * operand(variables);
    }
    if (node.type === 'BinaryExpression' && operator) {
      const [left, right] = [compile(node.left), compile(node.right)];
      return (variables) => operator(left(variables), right(variables));
    }
    if (node.type === 'CallExpression' && called && called.length === node.arguments.length) {
      const operands = node.arguments.map(compile);
      return (variables) => called(...operands.map((operand) => operand(variables)));
    }
    throw refuse(`uses ${quoted(text.slice(node.start, node.end))}, which is neither defined nor plain arithmetic`);
  };
  if (text.length > longestText) throw refuse(`is longer than ${longestText} characters`);
  try {
    // Python's // would pass for a comment.
    const comments: unknown[] = [];
    const tree = parseExpressionAt(text, 0, {
      ecmaVersion: 2016,
      preserveParens: true,
      onComment: () => comments.push(0),
    });
    if (comments.length === 0 && text.slice(tree.end).trim() === '') return compile(tree);
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
  }
  throw refuse(`is not arithmetic that can be read: ${quoted(text)}`);
}
