; wrappers: statement
; comma-lists: table
; epilogue: (constraint|(primary|foreign)\s+key|unique|check|exclude|fulltext|spatial)\b|(key|index)\b\s*\S*\s*\((?!\d)

(create_table (object_reference schema: (_)? @qualifier name: (_) @name) (column_definitions "(" @open ")" @close)) @definition.table
(create_table (object_reference schema: (_)? @qualifier name: (_) @name)) @definition.table
(column_definitions (column_definition name: (_) @name) @definition.field)
(create_view (object_reference schema: (_)? @qualifier name: (_) @name)) @definition.view
(create_materialized_view (object_reference schema: (_)? @qualifier name: (_) @name)) @definition.view
(create_function (keyword_function) . (object_reference schema: (_)? @qualifier name: (_) @name)) @definition.function
(create_type (keyword_type) . (object_reference schema: (_)? @qualifier name: (_) @name)) @definition.type
(create_sequence (keyword_sequence) . (object_reference schema: (_)? @qualifier name: (_) @name)) @definition.sequence
(create_trigger (keyword_trigger) . (object_reference name: (_) @name)) @definition.trigger
(create_index column: (_) @name) @definition.index
