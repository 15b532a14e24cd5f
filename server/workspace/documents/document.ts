export * from '../document.ts';
