/** A map that drops its oldest key when it outgrows a size. Setting a key again does not make it newer. */
export class BoundedMap<K, V> extends Map<K, V> {
  constructor(private readonly maxSize: number) {
    super();
  }

  override set(key: K, value: V): this {
    super.set(key, value);
    if (this.size > this.maxSize) this.delete(this.keys().next().value!);
    return this;
  }
}
