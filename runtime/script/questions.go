package script

import (
	"errors"
	"fmt"

	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/engine"
)

// prover is the engine.Witness of a program that keeps reasons: see package proof.
type prover interface {
	At(pos string)
	Prove(clause, facts string) fmt.Stringer
	ProveExists(table engine.TableID) (fmt.Stringer, error)
}

// refuse returns an error for a flag that asks for more than the program was built with.
func (s *Script) refuse(a *Args) error {
	switch {
	case a.Proofs() && s.Program.Witness == nil:
		return errors.New("this program keeps no reasons: build it with -proofs")
	case a.WhyNot != "" && s.WhyNot == nil:
		return errors.New("this program cannot answer -why-not: build it with -debug")
	}
	return nil
}

// check halts the script if a limit comes before the answer.
func (r *runner) check(c *Command) error {
	holds := false
	stop := r.db.Within(r.ctx, runtime.Limits{}, func() { holds = r.db.Holds(c.Query) })
	if holds && c.Clause != "" && (c.Op == Prove || r.args.proofTesting) {
		if c.Op == Check && !r.args.stable {
			_, _ = fmt.Fprintf(r.out, "; the check at %s\n", c.Pos) // the next write has the same error
		}
		return r.printProof(r.db.Witness.(prover).Prove(c.Clause, c.Text), nil)
	}
	if holds {
		return nil
	}
	if err := r.haltAt(stop); err != nil {
		return err
	}
	message := map[Op]string{Check: "check", Prove: "prove"}[c.Op] + " failed: " + c.Text
	if c.Clause != "" {
		message += "\n" + r.script.NoMatch(r.db, c.Clause).String()
	}
	return errors.New(message)
}

func (r *runner) printProof(proof fmt.Stringer, err error) error {
	if err == nil && !r.args.stable {
		_, err = fmt.Fprintln(r.out, proof)
	}
	return err
}

// answerWhyNot follows the script, however that ended.
func (r *runner) answerWhyNot() error {
	if r.args.WhyNot == "" {
		return nil
	}
	answer, err := r.script.WhyNot(r.db, r.args.WhyNot)
	if err == nil {
		_, err = fmt.Fprintln(r.out, answer)
	}
	return err
}
