// SPDX-License-Identifier: GPL-2.0
#include "execute.h"
#include "facts.h"
#include "lib/util.h"

/* For state_unknown(): what an instruction reads, beside the registers that it writes. */
#define AN_OPERAND NR_REGS

static const enum term_kind kinds[] = {
	[OP_ADD] = TERM_ADD,			[OP_ADD_CARRY] = TERM_ADD,
	[OP_SUBTRACT] = TERM_SUBTRACT,		[OP_SUBTRACT_BORROW] = TERM_SUBTRACT,
	[OP_MULTIPLY] = TERM_MULTIPLY,		[OP_AND] = TERM_AND,
	[OP_OR] = TERM_OR,			[OP_XOR] = TERM_XOR,
	[OP_SHIFT_LEFT] = TERM_SHIFT_LEFT,	[OP_SHIFT_RIGHT] = TERM_SHIFT_RIGHT,
	[OP_SHIFT_SIGNED] = TERM_SHIFT_SIGNED,
};

static const struct term *constant(const struct state *state, uint64_t bits)
{
	return term_constant(state->terms, bits);
}

static const struct term *add(const struct state *state, const struct term *a, const struct term *b)
{
	return term_binary(state->terms, TERM_ADD, a, b, WORD);
}

/* Vector registers are not followed, so what is wider than a word is taken as its first. */
static unsigned int size_of(const struct operand *operand)
{
	return operand->size && operand->size < WORD ? operand->size : WORD;
}

/* That of a register's value once it has been extended. */
static unsigned int width_of(const struct operand *operand)
{
	return operand->kind == OPERAND_REGISTER && operand->width ? operand->width : size_of(operand);
}

static const struct term *address_of(const struct state *state, const struct operand *operand,
				     unsigned int size)
{
	const struct term *address = constant(state, 0);
	struct terms *terms = state->terms;

	if (operand->reg != NO_REG)
		address = state->regs[operand->reg].term;
	if (operand->index != NO_REG) {
		const struct term *index = state->regs[operand->index].term;

		if (operand->width && operand->width < WORD)
			index = term_sign_extend(terms, index, operand->width,
						 operand->is_signed ? WORD : operand->width);
		if (operand->scale > 1)
			index = term_binary(terms, TERM_MULTIPLY, index, constant(state, operand->scale),
					    size);
		address = term_binary(terms, TERM_ADD, address, index, size);
	}
	address = term_binary(terms, TERM_ADD, address, constant(state, operand->number), size);
	if (!operand->per_cpu)
		return address;
	return term_intern(terms, &(struct term){ .kind = TERM_PER_CPU, .size = WORD, .left = address });
}

/* Such words as current and the stack protector's canary are the same whenever they are read. */
static bool is_per_cpu_word(const struct term *address, unsigned int size)
{
	return address->kind == TERM_PER_CPU && address->left->kind == TERM_CONSTANT && size == WORD;
}

/* The wrapper of a system call finds its arguments in memory. */
static const struct term *syscall_argument(const struct state *state, const struct term *address)
{
	bool has_offset = address->kind == TERM_ADD && address->right->kind == TERM_CONSTANT;
	const struct term *regs = has_offset ? address->left : address;
	const uint8_t *offsets;

	if (regs->kind != TERM_UNKNOWN || !regs->call)
		return NULL;
	offsets = regs->number == WORD ? state->arch->syscall_offsets : state->arch->syscall32_offsets;
	for (unsigned int i = 0; i < MAX_SYSCALL_ARGUMENTS; i++)
		if (offsets[i] == (has_offset ? address->right->bits : 0))
			return term_argument(state->terms, regs->call, i);
	return NULL;
}

/* Compilers test one bit of a variable through the byte that has it. */
static bool load_slot(const struct state *state, int32_t offset, unsigned int size, struct value *value)
{
	for (const struct slot *slot = state->slots; slot < state->slots + state->nr_slots; slot++) {
		int64_t skipped = (int64_t)offset - slot->offset;

		if (skipped < 0 || (uint64_t)skipped + size > min_u64(slot->size, WORD))
			continue;
		*value = slot->value;
		if (skipped) {
			value->term = term_binary(state->terms, TERM_SHIFT_RIGHT, value->term,
						  constant(state, 8 * skipped), WORD);
			*value = state_value(state, value->term, FROM_MEMORY);
		}
		value->term = term_low(state->terms, value->term, size);
		return true;
	}
	return false;
}

static struct value load(const struct state *state, const struct instruction *instruction,
			 const struct term *address, unsigned int size)
{
	struct term model = { .kind = TERM_LOAD, .size = size, .left = address };
	const struct term *argument = syscall_argument(state, address);
	struct value value;

	if (address->kind == TERM_STACK && load_slot(state, (int32_t)address->number, size, &value))
		return value;
	if (argument)
		return state_value(state, term_low(state->terms, argument, size), 0);
	if (!is_per_cpu_word(address, size)) {
		model.number = state->identity;
		model.address = instruction->address;
	}
	return state_value(state, term_intern(state->terms, &model), FROM_MEMORY);
}

/* For the result of arithmetic on values that have @sources. */
static struct value computed(const struct state *state, const struct instruction *instruction,
			     const struct term *term, uint64_t sources)
{
	struct value result = state_value(state, term, sources & FROM_CALLEES ?: FROM_ITSELF);

	if (state_has_goal(state, result) && term->fixed)
		result.loaded_at = instruction->address;
	return result;
}

static struct value modified(const struct state *state, const struct instruction *instruction,
			     const struct operand *operand, struct value value)
{
	unsigned int width = width_of(operand);
	struct terms *terms = state->terms;
	const struct term *term;

	if (operand->is_signed)
		value.term = term_sign_extend(terms, value.term, operand->size, width);
	term = value.term;
	if (operand->amount)
		term = term_binary(terms, kinds[operand->shifter], term, constant(state, operand->amount), width);
	if (operand->adjustment == INCREMENTED)
		term = term_binary(terms, TERM_ADD, term, constant(state, 1), width);
	else if (operand->adjustment == INVERTED)
		term = term_binary(terms, TERM_XOR, term, constant(state, UINT64_MAX), width);
	else if (operand->adjustment == NEGATED)
		term = term_binary(terms, TERM_SUBTRACT, constant(state, 0), term, width);
	return term == value.term ? value : computed(state, instruction, term, value.sources);
}

struct value operand_value(const struct state *state, const struct instruction *instruction,
			   const struct operand *operand)
{
	unsigned int size = size_of(operand);
	struct value value;

	if (operand->kind == OPERAND_NUMBER) {
		value = state_value(state, constant(state, operand->number),
				    state->matched ? state->matched : FROM_ITSELF);
		value.loaded_at = value.sources ? instruction->address : 0;
		return value;
	}
	if (operand->kind == OPERAND_MEMORY)
		return load(state, instruction, address_of(state, operand, WORD), size);
	if (operand->kind == OPERAND_NONE || operand->reg == NO_REG)
		value = (struct value){ .term = state_unknown(state, instruction->address, AN_OPERAND) };
	else
		value = state->regs[operand->reg];
	if (operand->shift)
		value = (struct value){ .term = term_binary(state->terms, TERM_SHIFT_RIGHT, value.term,
							    constant(state, operand->shift), 4) };
	value.term = term_low(state->terms, value.term, size);
	return modified(state, instruction, operand, value);
}

static bool is_bool_result(const struct term *term)
{
	term = term_core(term);
	return term->kind == TERM_RESULT && term->call->node && term->call->node->probe->ret == KS_TYPE_BOOL;
}

struct flags flags_tested(const struct state *state, const struct instruction *instruction)
{
	unsigned int size = size_of(&instruction->tested);
	struct value value;

	if (instruction->tested.kind == OPERAND_NONE)
		return state->flags;
	value = operand_value(state, instruction, &instruction->tested);
	if (instruction->mask == 1 && is_bool_result(value.term))
		size = 1;
	else if (instruction->mask)
		value = (struct value){ .term = term_binary(state->terms, TERM_AND, value.term,
							    constant(state, instruction->mask), size) };
	value.term = term_low(state->terms, value.term, size);
	return (struct flags){ FLAGS_DIFFERENCE, size, instruction->stands_for ?: instruction->address, value,
			       constant(state, instruction->against) };
}

static void set_register(struct state *state, const struct instruction *instruction,
			 unsigned int reg, struct value value)
{
	state->regs[reg] = value;
	term_note_register(value.term, reg, next_address(instruction));
}

static void spoil(struct state *state, const struct instruction *instruction, uint64_t registers,
		  uint64_t sources)
{
	for (unsigned int reg = 0; reg < state->arch->nr_regs; reg++)
		if (registers & REG_BIT(reg) && reg != state->arch->stack_pointer)
			set_register(state, instruction, reg, (struct value){
				.term = state_unknown(state, instruction->address, reg),
				.sources = sources,
			});
}

/* Where there is no push, the first move of a register that a callee must keep is what saves it. */
static bool saves_register(struct state *state, const struct instruction *move)
{
	struct stack_frame *frame = &state->frames[state->depth];
	const struct arch *arch = state->arch;
	uint64_t reg = move->left.kind == OPERAND_REGISTER ? REG_BIT(move->left.reg) : 0;

	if (!state->depth || arch->call_pushes || move->to.reg != arch->stack_pointer ||
	    !(reg & ~arch->caller_saved & ~frame->saved))
		return false;
	frame->saved |= reg;
	return true;
}

static void store(struct state *state, const struct instruction *instruction,
		  const struct term *address, struct slot slot)
{
	slot.saved = saves_register(state, instruction);
	if (!slot.saved)
		state_share(state, slot.value.term);
	if (address->kind == TERM_STACK) {
		slot.offset = (int32_t)address->number;
		state_store(state, slot);
		return;
	}
	/* array[i] = x */
	if (instruction->to.index != NO_REG && instruction->to.reg != NO_REG &&
	    state->regs[instruction->to.reg].term->kind == TERM_STACK) {
		state_share(state, add(state, state->regs[instruction->to.reg].term,
				       constant(state, instruction->to.number)));
		state_clobber_shared(state, instruction->address);
	}
	state->kept |= slot.value.sources;
	if (state_has_goal(state, slot.value) && slot.value.sources & FROM_ITSELF) {
		state->may_store = true;
		state->must_store = true;
	}
}

static void put(struct state *state, const struct instruction *instruction, struct value value)
{
	const struct operand *to = &instruction->to;
	unsigned int size = size_of(to);

	value.term = term_low(state->terms, value.term, size);
	if (to->kind == OPERAND_MEMORY) {
		store(state, instruction, address_of(state, to, WORD),
		      (struct slot){ .size = to->size ? to->size : WORD, .value = value });
	} else if (to->kind == OPERAND_REGISTER && to->shift) {
		spoil(state, instruction, instruction->writes, FROM_ITSELF);
	} else if (to->kind == OPERAND_REGISTER && to->reg != NO_REG) {
		/* Writing half of a register clears the other half, but writing less leaves the rest. */
		if (size < sizeof(uint32_t))
			value.term = term_insert(state->terms, state->regs[to->reg].term, value.term,
						 size);
		set_register(state, instruction, to->reg, value);
	}
}

static struct value moved_value(const struct state *state, const struct instruction *instruction)
{
	struct value value = operand_value(state, instruction, &instruction->left);
	unsigned int from = size_of(&instruction->left), to = size_of(&instruction->to);

	if (instruction->operation == OP_MOVE_SIGNED)
		value.term = term_sign_extend(state->terms, value.term, from, to);
	/* A byte or two may well become an errno once they have a sign. */
	if (from < sizeof(uint32_t) && from < to)
		value = state_value(state, value.term, value.sources ? value.sources : FROM_ITSELF);
	return value;
}

/* The second half of a move of two registers. */
static struct instruction second_move(const struct instruction *pair)
{
	struct instruction second = *pair;
	bool stores = pair->to.kind == OPERAND_MEMORY;
	struct operand *memory = stores ? &second.to : &second.left;

	*(stores ? &second.left : &second.to) = pair->second;
	memory->number += memory->size;
	return second;
}

static void move(struct state *state, const struct instruction *instruction)
{
	const struct operand *memory = instruction->to.kind == OPERAND_MEMORY ? &instruction->to : &instruction->left;
	struct value value = moved_value(state, instruction);

	/* A load may replace the register that both addresses come from. */
	if (instruction->second.kind != OPERAND_NONE) {
		struct instruction second = second_move(instruction);

		put(state, &second, moved_value(state, &second));
	}
	put(state, instruction, value);
	if (instruction->step) {
		struct value *base = &state->regs[memory->reg];

		*base = (struct value){ .term = add(state, base->term, constant(state, instruction->step)) };
	}
}

static void insert_bits(struct state *state, const struct instruction *instruction)
{
	const struct term *new = operand_value(state, instruction, &instruction->left).term;
	const struct term *old = operand_value(state, instruction, &instruction->right).term;
	unsigned int size = size_of(&instruction->to);
	struct terms *terms = state->terms;

	new = term_binary(terms, TERM_AND, new, constant(state, instruction->mask), size);
	old = term_binary(terms, TERM_AND, old, constant(state, ~instruction->mask), size);
	put(state, instruction, computed(state, instruction, term_binary(terms, TERM_OR, old, new, size), 0));
}

static void exchange(struct state *state, const struct instruction *instruction)
{
	struct value old = operand_value(state, instruction, &instruction->to);
	struct instruction back = *instruction;

	back.to = instruction->left;
	move(state, instruction);
	put(state, &back, old);
}

/* 1 or 0. */
static const struct term *truth_of(const struct state *state, const struct instruction *instruction,
				   enum relation relation)
{
	const struct term *condition = condition_of(state, &state->flags, relation);

	if (condition)
		return condition;
	return term_compare(state->terms, REL_NOT_EQUAL,
			    state_unknown(state, instruction->address, AN_OPERAND + 1),
			    constant(state, 0), 1, state->flags.address);
}

static const struct term *calculate(const struct state *state, const struct instruction *instruction,
				    const struct term *left, const struct term *right, unsigned int size)
{
	enum operation operation = instruction->operation;
	const struct term *result;

	/* Aligning the stack only moves the frame. */
	if (operation == OP_AND && left->kind == TERM_STACK && instruction->to.kind != OPERAND_NONE &&
	    instruction->to.reg == state->arch->stack_pointer)
		return left;
	result = term_binary(state->terms, kinds[operation], left, right, size);
	if (operation == OP_ADD_CARRY || operation == OP_SUBTRACT_BORROW)
		result = term_binary(state->terms, kinds[operation], result,
				     truth_of(state, instruction, REL_BELOW), size);
	if (instruction->second.kind != OPERAND_NONE)
		result = term_binary(state->terms, TERM_ADD, operand_value(state, instruction, &instruction->second).term,
				     result, size);
	return result;
}

/* The stack protector's canary is taken to be intact, though its slot seems to be shared. */
static bool checks_canary(const struct state *state, const struct instruction *instruction,
			  const struct term *left)
{
	const struct operand *right = &instruction->right;

	if ((instruction->operation != OP_SUBTRACT && instruction->operation != OP_XOR) ||
	    right->kind != OPERAND_MEMORY || right->size != WORD)
		return false;
	/* gcc: mov 8(%rsp),%rax; sub %gs:canary,%rax */
	if (instruction->to.kind == OPERAND_REGISTER)
		return right->per_cpu;
	/* Clang: mov %gs:canary,%rax; cmp 8(%rsp),%rax */
	return left->kind == TERM_LOAD && is_per_cpu_word(left->left, WORD) &&
	       address_of(state, right, WORD)->kind == TERM_STACK;
}

static void arithmetic(struct state *state, const struct instruction *instruction)
{
	struct value left = operand_value(state, instruction, &instruction->left);
	struct value right = operand_value(state, instruction, &instruction->right), result;
	struct flags flags = { .kind = FLAGS_DIFFERENCE, .size = width_of(&instruction->left),
			       .address = instruction->address };
	enum operation operation = instruction->operation;
	uint64_t sources = left.sources | right.sources;

	if (checks_canary(state, instruction, left.term))
		left = right;

	result = computed(state, instruction, calculate(state, instruction, left.term, right.term, flags.size),
			  left.term != right.term ? sources : 0);
	if (operation == OP_AND && left.term == right.term)
		result = left;

	flags.left = operation == OP_SUBTRACT ? left : result;
	flags.right = constant(state, 0);
	if (operation == OP_SUBTRACT) {
		flags.right = right.term;
	} else if (operation == OP_ADD) {
		flags.kind = FLAGS_SUM;
		flags.right = left.term;
	} else if (operation < OP_AND || operation > OP_XOR) {
		flags.kind = FLAGS_RESULT;
	}
	if (instruction->writes_flags)
		state->flags = flags;
	put(state, instruction, result);
	/* A register takes one of 8 or 16 bits as a part of another term. */
	if (instruction->to.kind == OPERAND_REGISTER && !instruction->to.shift)
		term_note_register(result.term, instruction->to.reg, next_address(instruction));
}

static void test_bit(struct state *state, const struct instruction *instruction)
{
	const struct term *index = operand_value(state, instruction, &instruction->right).term, *word;
	unsigned int size = size_of(&instruction->left);
	struct terms *terms = state->terms;

	/* In memory, a bit whose number is in a register may lie in a later word. */
	if (instruction->left.kind == OPERAND_MEMORY && instruction->right.kind == OPERAND_REGISTER) {
		word = term_binary(terms, TERM_SHIFT_SIGNED, index, constant(state, 3), size);
		word = term_binary(terms, TERM_AND, word, constant(state, -(uint64_t)size), size);
		word = add(state, address_of(state, &instruction->left, WORD),
			   term_sign_extend(terms, word, size, WORD));
		word = load(state, instruction, word, size).term;
	} else {
		word = operand_value(state, instruction, &instruction->left).term;
	}
	word = term_binary(terms, TERM_AND, word,
			   term_binary(terms, TERM_SHIFT_LEFT, constant(state, 1), index, size), size);
	state->flags = (struct flags){ FLAGS_CARRY, size, instruction->address, { .term = word },
				       constant(state, 0) };
	word = state_unknown(state, instruction->address, AN_OPERAND);
	put(state, instruction, (struct value){ .term = word, .sources = FROM_ITSELF });
}

static const struct term *move_stack_pointer(struct state *state, int64_t bytes)
{
	struct value *pointer = &state->regs[state->arch->stack_pointer];

	pointer->term = add(state, pointer->term, constant(state, bytes));
	return pointer->term;
}

static void push(struct state *state, const struct instruction *instruction)
{
	struct value value = operand_value(state, instruction, &instruction->left);
	const struct term *address = move_stack_pointer(state, -WORD);

	/* An entered callee only saves its caller's registers, and gives nothing away. */
	if (!state->depth)
		state_share(state, value.term);
	if (address->kind == TERM_STACK)
		state_store(state, (struct slot){ (int32_t)address->number, WORD, state->depth, value });
}

static void pop(struct state *state, const struct instruction *instruction)
{
	const struct term *address = state->regs[state->arch->stack_pointer].term;
	struct value value = load(state, instruction, address, WORD);

	move_stack_pointer(state, WORD);
	if (value.term->kind == TERM_LOAD && value.term->left == address)
		value.sources = 0;
	put(state, instruction, value);
}

static void other(struct state *state, const struct instruction *instruction)
{
	const struct operand *to = &instruction->to;
	uint64_t sources = FROM_ITSELF;

	if (to->kind == OPERAND_MEMORY) {
		struct value value = { .term = state_unknown(state, instruction->address, AN_OPERAND),
				       .sources = FROM_MEMORY };

		/* cmpxchg and its like may store their register, and load what was there. */
		if (instruction->left.kind == OPERAND_REGISTER)
			value.sources |= operand_value(state, instruction, &instruction->left).sources;
		sources |= FROM_MEMORY;
		put(state, instruction, value);
		/* "rep stos" moves its own pointer, and writes any number of bytes. */
		if (to->reg != NO_REG && instruction->writes & REG_BIT(to->reg)) {
			state_share(state, state->regs[to->reg].term);
			state_clobber_shared(state, instruction->address);
		}
	}
	spoil(state, instruction, instruction->writes, sources);
}

void execute(struct state *state, const struct instruction *instruction)
{
	switch (instruction->operation) {
	case OP_NOTHING:
		return;
	case OP_ADD ... OP_SHIFT_SIGNED:
		arithmetic(state, instruction);
		return;
	case OP_COMPARE_IF: {
		struct instruction compare = *instruction;

		compare.operation = OP_SUBTRACT;
		arithmetic(state, &compare);
		return;
	}
	case OP_INSERT_BITS:
		insert_bits(state, instruction);
		break;
	case OP_TEST_BIT:
		test_bit(state, instruction);
		return;
	case OP_MOVE:
	case OP_MOVE_SIGNED:
	case OP_MOVE_IF:
		move(state, instruction);
		break;
	case OP_EXCHANGE:
		exchange(state, instruction);
		break;
	case OP_SET_IF:
		put(state, instruction,
		    state_value(state, truth_of(state, instruction, instruction->condition),
				FROM_ITSELF));
		break;
	case OP_ADDRESS:
		put(state, instruction,
		    state_value(state, address_of(state, &instruction->left, size_of(&instruction->to)),
				FROM_ITSELF));
		break;
	case OP_PUSH:
		push(state, instruction);
		break;
	case OP_LEAVE:
		state->regs[state->arch->stack_pointer] = state->regs[instruction->left.reg];
		pop(state, instruction);
		break;
	case OP_POP:
		pop(state, instruction);
		break;
	default:
		other(state, instruction);
	}
	if (instruction->writes_flags)
		state->flags = (struct flags){ .address = instruction->address };
}

void execute_otherwise(struct state *state, const struct instruction *conditional)
{
	const struct term *flags = constant(state, conditional->mask);

	if (conditional->operation == OP_MOVE_IF)
		put(state, conditional, operand_value(state, conditional, &conditional->right));
	else
		state->flags = (struct flags){ FLAGS_FIXED, WORD, conditional->address, { .term = flags }, flags };
}

void execute_call(struct state *state, const struct instruction *call, uint64_t clobbers,
		  struct value result)
{
	const struct arch *arch = state->arch;

	state->flags = (struct flags){};
	if (!clobbers)
		return;
	for (unsigned int i = 0; i < arch->nr_arguments; i++)
		state_share(state, state->regs[arch->arguments[i]].term);
	state_clobber_shared(state, call->address);
	spoil(state, call, clobbers & ~(REG_BIT(arch->result)), FROM_UNSEEN);
	set_register(state, call, arch->result, result);
	/* After other work, the same constant may just as well be a new error. */
	if (state->matched)
		state->matched |= FROM_ITSELF;
}

void execute_enter(struct state *state, const struct instruction *instruction,
		   const struct invocation *call)
{
	int32_t entry = (int32_t)move_stack_pointer(state, -state->arch->call_pushes)->number;

	state->frames[++state->depth] = (struct stack_frame){
		.call = call, .return_address = next_address(instruction), .entry = entry, .shared_from = INT32_MAX,
	};
}

uint64_t execute_return(struct state *state)
{
	const struct stack_frame *frame = &state->frames[state->depth--];
	size_t kept = 0;

	for (size_t i = 0; i < state->nr_slots; i++)
		if (state->slots[i].offset >= frame->entry + state->arch->call_pushes)
			state->slots[kept++] = state->slots[i];
	state->nr_slots = kept;
	move_stack_pointer(state, state->arch->call_pushes);
	return frame->return_address;
}
