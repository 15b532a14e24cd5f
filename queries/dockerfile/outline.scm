; The grammar has no node for a stage, so a stage is its FROM with the instructions that trail it.
; trailers: add_instruction arg_instruction cmd_instruction copy_instruction entrypoint_instruction env_instruction
; trailers: expose_instruction healthcheck_instruction label_instruction maintainer_instruction onbuild_instruction
; trailers: run_instruction shell_instruction stopsignal_instruction user_instruction volume_instruction workdir_instruction
; first: #\s*(?:syntax|escape|check)\s*=.*
; not-doc: #\s*(?:syntax|escape|check)\s*=
; separator: >

(from_instruction as: (image_alias) @name) @definition.stage
(from_instruction (image_spec name: (image_name) @name) !as) @definition.stage
