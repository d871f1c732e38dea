// For the GNOME Shell extension: `make lint-extension`.
const names = ['console', 'global', 'TextDecoder'];
const rules = [
    'consistent-return', 'eqeqeq', 'no-const-assign', 'no-dupe-class-members', 'no-dupe-keys', 'no-duplicate-imports',
    'no-eval', 'no-implied-eval', 'no-redeclare', 'no-self-assign', 'no-shadow', 'no-undef', 'no-unreachable',
    'no-unsafe-finally', 'no-unsafe-optional-chaining', 'no-unused-expressions', 'no-unused-vars', 'no-var',
    'prefer-const', 'require-await',
];

export default [{
    languageOptions: {globals: Object.fromEntries(names.map(name => [name, 'readonly']))},
    rules: Object.fromEntries(rules.map(rule => [rule, 'error'])),
}];
