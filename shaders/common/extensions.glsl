// Switches on what the variant asks for. It has declarations, so include it first.

#if defined(POST_DEPTH_ARB)
#extension GL_ARB_post_depth_coverage : require
#elif defined(POST_DEPTH_EXT)
#extension GL_EXT_post_depth_coverage : require
#endif

#if defined(STENCIL_EXPORT_ARB)
#extension GL_ARB_shader_stencil_export : require
#define STENCIL_REF gl_FragStencilRefARB
#elif defined(STENCIL_EXPORT_AMD)
#extension GL_AMD_shader_stencil_export : require
#define STENCIL_REF gl_FragStencilRefAMD
#endif

#if defined(POST_DEPTH_ARB) || defined(POST_DEPTH_EXT)
// The ARB extension implies early tests; the EXT one insists that they are declared.
layout(early_fragment_tests) in;
layout(post_depth_coverage) in;
#elif defined(EARLY_TESTS)
layout(early_fragment_tests) in;
#endif
