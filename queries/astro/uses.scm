; inherits: svelte
